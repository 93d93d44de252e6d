"""JSSC, the correlation filter of Zhang, Feng and Hu (ACM Multimedia 2017). Equation numbers are that paper's."""
