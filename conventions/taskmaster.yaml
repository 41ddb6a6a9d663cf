version: 1
name: taskmaster
title: Taskmaster
source: https://github.com/eyaltoledano/claude-task-master
priority: 1
files:
  - path: "**/.taskmaster/tasks/tasks.json"
    role: tasks
    tasks: {list: tasks, checks: [testStrategy], subtasks: subtasks, default-tag: master}
