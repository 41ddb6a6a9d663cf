rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions, and PyPI's, whose makers ask for this branch.
        actions/*: ref-pin
        pypa/gh-action-pypi-publish: ref-pin
  # npm trusts a workflow only for packages that exist, so the first release needs a token.
  use-trusted-publishing:
    ignore: [release.yml]
