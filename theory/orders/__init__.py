"""Orders of growth, and what a set of assumptions implies. Private; knows no paper.

Every symbol stands for d^a (log d)^b. A comparison of two expressions is then a linear
inequality on the pairs (a, b) in dictionary order, and can be decided exactly.
"""
