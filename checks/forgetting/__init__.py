"""The claims of Maini et al., Characterizing Datapoints via Second-Split Forgetting.

One file for each statement, with the lemmas filed by the supplement's sections. An event that
returns `a, b` happens in the runs in which any entry of a exceeds b.
"""
