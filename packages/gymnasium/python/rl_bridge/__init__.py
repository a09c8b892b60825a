"""Serves Python environments to a Node parent."""
