# This repository is a Weir schema store.
formatVersion: 1
