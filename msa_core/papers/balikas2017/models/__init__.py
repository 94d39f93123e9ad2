"""The five-point systems of Balikas, Moura and Amini (SIGIR 2017)."""
