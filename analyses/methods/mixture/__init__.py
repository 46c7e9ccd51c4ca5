"""Gaussian mixtures by EM, with mclust's 14 covariance models."""
