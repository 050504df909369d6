"""What stands between a request and the network. newsfinder/settings.py gives their order."""
