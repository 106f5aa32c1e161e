"""Oh and Yun's model of Cutout and CutMix. Private. It computes, and never judges.

Beside the paper's own symbols, the code uses these:

    D, B     σ_d² d and σ_b² d, the squared norms of a dominant and a background noise
    K, k     the features of each class, and one's index from 0
    y, u     a sample's label, and the class of its feature noise
    atom     a feature or a noise patch: one of the 2K + n(P − 1) vectors that inputs are made of
    z, Z     a patch's output φ(⟨w₁, x⟩) − φ(⟨w₋₁, x⟩), and all the atoms' outputs
    pull     −n ∂L/∂z
    rho      Lemma 10's coefficients; but `Setting.rho` is the features' frequencies
    tau      ηt
"""
