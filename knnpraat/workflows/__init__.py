"""Replaying the workflows of a YAML file, and comparing what they give with what they must."""
