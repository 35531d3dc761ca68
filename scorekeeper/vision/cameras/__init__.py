"""Where frames come from: webcams, the Pi's camera module, network streams and video files."""
