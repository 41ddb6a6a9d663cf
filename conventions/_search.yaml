# Where to look, whatever the convention. Every other file here is one convention.

# Memory in these folders is someone else's, or a sample. Naming or declaring a path overrides this.
skipped-folders: [node_modules, vendor, fixtures, testdata, templates]

# A folder with one of these is a package. It is searched as the root is, for files that git does not track.
manifests: [package.json, Cargo.toml, pyproject.toml, go.mod, pom.xml, build.gradle, Gemfile, composer.json]

# What is in one of these is over, so `resume` and `init` never work on it.
archive-folders: [archive, archives, archived, _archive, .archive, completed, backup, backups]

# `harness-lint status` points out an unwatched text file with one of these words in its name.
memory-words: [memory, memories, journal, diary, handoff, handover, lessons, learnings, progress, session, sessions,
  decisions, devlog, worklog, scratchpad, notes]
