"""Takes the calls of sleeping Functions: holds them, starts the pods, and passes them on.

It parses strangers' traffic, so it reads no Secret and no Function. All that it knows is in the
activator slices (`sleep/render.py`) and the pods, and it needs neither git nor the controller.
"""
