name: explain_file
description: Explain a file and its recent history, and save that as a note.
input_schema:
  type: object
  properties:
    path: { type: string, description: The file to explain }
    commits: { type: integer, default: 5 }
  required: [path]
steps:
  - tool: read
    args:
      path: "{{path}}"
    output: source
  - tool: bash
    args:
      command: git log --oneline -n {{commits}} -- {{path}}
    output: history
  - tool: __llm__
    prompt: |
      Explain this file in five sentences.
      {{source}}
      Its last commits:
      {{history}}
    output: note
  - tool: write
    args:
      path: notes/{{path}}.md
      content: "{{note}}\n"
return: "Saved in notes/{{path}}.md: {{note}}"
