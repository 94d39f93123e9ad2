"""The words and posts of a space as points on a map."""
