"""Delivering messages to trainees."""
