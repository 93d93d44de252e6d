"""What several trackers see a picture by: HOG, colours and pretrained networks."""
