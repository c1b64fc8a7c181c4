"""Answers to the name `docker` where no engine runs, with Linux namespaces in place of containers.

It knows only the commands, Dockerfile instructions and compose keys that this project uses, and
refuses the rest, so that nothing is passed over in silence. It needs root.
"""
