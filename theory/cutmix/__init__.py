"""Oh and Yun's model of Cutout and CutMix. Private. It computes, and never judges."""
