"""Find slips in the displayed chains of a manuscript, with no check written."""
