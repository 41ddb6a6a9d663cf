version: 1
name: feature-list
title: Feature list
files:
  - path: feature_list.json
    role: tasks
    tasks:
      list: features
      logs-after-commit: true
      checks: [steps, verify, verification, test_steps, acceptance_criteria, acceptanceCriteria]
    when:
      - keys: [passes]
      - task-keys: [steps]
      - task-keys: [status]
      - task-keys: [description]
