"""Balikas et al. (2017): a multitask biLSTM for five-point sentiment, against their baselines."""
