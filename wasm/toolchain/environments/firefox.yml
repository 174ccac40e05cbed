# For the browser test of the main flow. It uses the system's GTK, as Chromium does.
channels: [conda-forge, nodefaults]
dependencies:
  - firefox=157.0
