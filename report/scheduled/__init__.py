"""Unattended regeneration of many reports."""
