stack: vot2016/rgb.yaml
registry:
- ../trackers.ini
- ./trackers.ini
