"""The frozen, pretrained networks. All trackers in a process share one copy of each."""
