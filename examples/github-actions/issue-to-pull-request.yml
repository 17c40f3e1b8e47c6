# Turns an issue into a pull request when someone gives it the label "pi2". Copy it to .github/workflows/, and:
#
# - add the secret ANTHROPIC_API_KEY, or change the provider below;
# - set the variable PI2_PACKAGE to where npm gets pi2: git+URL, or the address of a tarball;
# - let GitHub Actions create pull requests, under Settings, Actions, General;
# - put your own commands in --setup and --until.
#
# Anyone can write an issue, so read it before you label it. Its text is never part of a script or an expression: it
# goes from the event's file to pi2's stdin.
name: Issue to pull request

on:
  issues:
    types: [labeled]

permissions:
  contents: write
  issues: write
  pull-requests: write

defaults:
  run:
    shell: bash

jobs:
  goal:
    if: github.event.label.name == 'pi2'
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    concurrency: pi2-issue-${{ github.event.issue.number }}
    env:
      ISSUE: ${{ github.event.issue.number }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install pi2 and its sandbox
        env:
          PI2_PACKAGE: ${{ vars.PI2_PACKAGE }}
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap apparmor-profiles
          sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
          sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
          npm install -g --allow-git=root --allow-remote=root "$PI2_PACKAGE"

      # The model's commands would get a token that is in the environment. The sandbox hides gh's own file.
      - name: Sign in
        env:
          TOKEN: ${{ github.token }}
        run: |
          gh auth login --with-token <<< "$TOKEN"
          gh auth setup-git

      - name: Work on the issue
        # The exit code is 0 only for done. The next step reads the report.
        continue-on-error: true
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          # The runner takes a line of output that begins with :: for a command, and the model may repeat one.
          pause=$(node -p 'crypto.randomUUID()')
          echo "::stop-commands::$pause"
          trap 'echo "::$pause::"' EXIT
          node -e '
            const { title, body, number } = JSON.parse(fs.readFileSync(process.env.GITHUB_EVENT_PATH)).issue;
            console.log([title, body, "Closes #" + number].filter(Boolean).join("\n\n"));
          ' | pi2 --goal - --provider anthropic --setup "npm ci" --until "npm test" --budget 5 --max-time 1h \
            --branch "pi2/issue-$ISSUE-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT" --pr --report "$RUNNER_TEMP/report.json" 2>&1

      - name: Answer in the issue
        run: |
          field() { node -p 'JSON.parse(fs.readFileSync(process.argv[1]))[process.argv[2]] ?? ""' "$RUNNER_TEMP/report.json" "$1"; }
          outcome=$(field outcome || echo failed)
          url=$(field pull_request || true)
          log="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
          echo "pi2 ended as $outcome. ${url:-There is no pull request; see $log}" | gh issue comment "$ISSUE" --body-file -
          test -n "$url"
