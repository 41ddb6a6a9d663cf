version: 1
name: ralph
title: Ralph
source: https://github.com/snarktank/ralph
files:
  - path: prd.json
    role: tasks
    tasks: {list: userStories, checks: [acceptanceCriteria, acceptance_criteria]}
    when:
      - keys: [userStories]
