# Where to look, whatever the convention. Every other file here is one convention.

# Memory in these folders is someone else's, or a sample. Naming or declaring a path overrides this.
skipped-folders: [node_modules, vendor, fixtures, testdata, templates]
