rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions, which are the only ones used here.
        actions/*: ref-pin
