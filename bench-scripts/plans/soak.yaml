# The default setup for ten minutes. --set leak=16b plants a leak.
name: soak
rounds: 1
duration: 10m
