version: 1
name: serena
title: Serena
source: https://github.com/oraios/serena
files:
  - path: "**/.serena/memories/**/*.md"
    role: page
