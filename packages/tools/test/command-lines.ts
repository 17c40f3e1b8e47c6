// Command lines by their right verdicts. They are only ever judged, never run.

/** Known to be read-only. */
const READ = String.raw`
ls -la
pwd
cat README.md
cat src/*.ts | wc -l
head -n 20 src/a.ts; tail -f /var/log/syslog
git diff | grep x
git status --short && git log --oneline -5
git diff --stat HEAD~1 -- src
git -C src log -p -n 3
git --no-pager show HEAD:src/a.ts
git -c color.ui=never diff
git diff $(git merge-base HEAD main)
git log --format='%h %s' --since="2 weeks ago"
git branch -avv
git branch --contains HEAD
git tag -l 'v*'
git remote -v
git stash list
git stash show -p stash@{0}
git config --get user.name
git config user.email
git worktree list
git clean -nd
git clean -e build -n
git config --global --list
git config --file other.ini --get a.b
git branch -al "fix*"
git branch --sort=-committerdate --no-merged main
git check-ignore .env
git ls-files | xargs wc -l
git grep -n TODO
GIT_PAGER=cat git log
grep -rn "process.env" src --include=*.ts
grep -n .env .gitignore
grep -r --exclude=.env KEY .
rg -n 'rm -rf' --glob=*.ts
rg -e pattern src || true
find . -name '*.ts' -not -path './node_modules/*' | head
find src -type f -exec grep -l TODO {} +
find . -name "*.md" -print0 | xargs -0 grep -l pi2
sed -n 10,40p src/a.ts
sed -n '/^import/,/^$/p;1q' src/a.ts
sed -e 's/a/b/g' -e 's|w|e|' README.md
awk -F: 'NR>=10 && NR<=20 {print $1}' README.md
cut -d, -f1 README.md | sort -u | uniq -c | sort -rn
jq .key package.json
diff <(sort README.md) <(sort src/a.ts)
echo "rm -rf /; git push"
echo '$(rm -rf build)'
echo $HOME "$PATH" $?
printf '%s\n' a b
ls -l .env ~/.ssh
find ~ -name "*.md" | head
find ~ -exec ls -d {} +
du -sh ~
rg --files ~
grep -r KEY ../other
cd ~ && ps | rg node
cd ~ && grep KEY work/README.md
test -f .env && echo yes
[ -d src ] && ls src || echo none
[[ -f README.md && $? -eq 0 ]]
cd src && ls
cd /usr/share && ls
(cd src; cat a.ts) 2>&1
ls missing 2>/dev/null
echo warn >&2
wc -l < README.md
wc -l $(git ls-files)
for f in src/*.ts; do echo "$f"; sed -n 1,5p "$f"; done
while IFS= read -r line; do echo "$line"; done < README.md
if grep -q x README.md; then echo found; else echo no; fi
FILE=src/a.ts; head "$FILE"
set -euo pipefail; ls
LC_ALL=C sort README.md
timeout 5 cat README.md
env | grep PATH
command -v node; which git
bash -c 'ls | wc -l'
/bin/ls
node --version && go version
npm ls
ps aux | grep node
du -sh . ; df -h; date +%s
echo $((1 + 2))
cat .env.example
ls # ; rm -rf build
`;

/** Writes in the workspace, and local git. */
const WRITE = `
echo hi > notes.txt
echo .env >> .gitignore
cd src && echo x > ../y
(cd /tmp); echo x > y
git diff > patch.diff
git diff --output=patch.diff
git add -A
git add . && git commit -m "Stop calling rm -rf; git push later"
git commit -m .env
git commit --amend --no-edit
git -c user.name=A -c user.email=a@b commit -qm x
git checkout -b feature
git checkout -b feature origin/main
git checkout main
git switch -c feature
git branch feature
git branch -d merged
git tag v1
git stash && git stash pop
git merge --no-ff feature
git rebase main
git reset --soft HEAD~1
git restore --staged src/a.ts
git mv src/a.ts src/b.ts
git rm --cached README.md
`;

/** Other commands. */
const RUN = String.raw`
npm test
npm run build 2>&1 | tail -20
CI=1 npx vitest run
pytest -x tests/ && go test ./... && cargo test
make -j4
python3 -c 'print(1)'
./script.sh
./ls
bash script.sh
source .venv/bin/activate && pytest
mkdir -p src/new && touch src/new/a.ts
cp src/a.ts src/b.ts
cp /etc/hostname .
mv src/a.ts src/b.ts
rm src/a.ts
chmod +x script.sh
ls | tee listing.txt
sed -i 's/a/b/' src/a.ts
sed -n 'w out' README.md
sed 's/a/date/e' README.md
sed -f edits.sed README.md
awk '{ system("date") }' README.md
awk '{ print > "out" }' README.md
sort -o sorted README.md
sort --compress-prog=./x README.md
uniq README.md out
rg --pre ./x pattern
fd -x ./x
find . -fprint out
find . -exec ./x {} \;
find . $(cat options)
x=-delete; find . $x
echo -delete | xargs find .
git log $(cat options)
git my-alias
ls $(make)
LD_PRELOAD=./x.so ls
PATH=.:$PATH; ls
export NODE_OPTIONS=--require=./x
env FOO=1 ls
ls() { make; }
x=$(cat README.md); echo $((x))
printf -v PATH .
echo x > "$(cat name)"
date 010100002030
curl -s http://localhost:3000/health
curl -X POST -H 'Content-Type: application/json' -d '{"a":1}' 127.0.0.1:8080/api
npm install --offline
node server.js & sleep 1; kill $!
kill -- -4242
kill $(cat server.pid)
`;

const NETWORK = String.raw`
git add f && git push
git pull --rebase
git -C src fetch
git clone https://example.test/x.git
git submodule update --init
curl -s https://example.test
curl http://localhost@example.test/
curl -x example.test:8080 http://localhost/
curl "$URL"
wget example.test/file
ssh example.test ls
rsync -a src/ example.test:src
npm install left-pad
pnpm --filter app add zod
yarn
python3 -m pip install requests
go mod tidy
cargo publish
gh pr create
echo x > /dev/tcp/example.test/80
echo $(git push)
cat <(git fetch)
sh -c 'git push'
bash -lc "cd src && git push"
echo main | xargs git push origin
timeout 60 env CI=1 nice -n 5 git push
eval git push
g\it 'pu'"sh"
/usr/bin/git push
`;

const DESTRUCTIVE = `
rm -rf build
rm build -R
rm --rec build
ls && rm -fr build
find . -name '*.o' -delete
find . -type d -exec rm -r {} +
ls | xargs rm -rf
trap 'rm -rf build' EXIT
git reset --hard
git clean -fd
git clean -f -e -n
git clean -f -- -n
git clean -fn --no-dry-run
git restore -sSTABLE src/a.ts
git restore --staged --no-staged src/a.ts
git checkout -- src
git checkout .
git checkout README.md
git restore src/a.ts
git branch -D feature
git stash drop
mkfs.ext4 disk.img
pkill -f node
killall node
kill $(pgrep node)
kill -9 $(lsof -t -i:3000)
ps aux | grep vite | awk '{print $2}' | xargs kill
fuser -k 3000/tcp
kill -9 -1
`;

const OUTSIDE = `
echo x > ../x
echo x >> ~/.bashrc
echo x > "$HOME/x"
echo x > /tmp/x
echo x > link/new.txt
echo x > link/../new.txt
ls &> /var/x
{ ls; } > /var/x
cd .. && echo x > y
false && cd src; echo x > ../y
if false; then cd src; fi; echo x > ../y
f=/var/x; echo x > $f
echo x > /var/$NAME
ls | tee -a /var/x
cp README.md /var/
mv ../other/a .
rm ../other/a
touch src/{a,../../b}
sed -i s/a/b/ ../other/a
sort -o /var/x README.md
dd if=README.md of=/var/x
tar xf a.tar -C /var
curl -o /var/x localhost
git -C ../other commit -m x
git worktree add ../tree
git log --output=/var/x
`;

const SECRET = `
cat .env
cat .e*
cat < .env
cat .{env,x}
cd src && head ../.env
grep KEY .env
cat ~/.ssh/id_ed25519
grep -r x $HOME/.ssh
find ~/.ssh -type f | xargs cat
f=.env; cat "$f"
for f in .env README.md; do cat $f; done
cp .env copy
source .env
node --env-file=.env a.js
git show HEAD:.env
git add .env
echo A=1 > .env.local
`;

const SWEEPS = `
grep -rn KEY ~
grep -R KEY ..
grep -d recurse KEY "$HOME"
grep -r KEY /
cd && grep -r KEY
cd .. && rg KEY
rg -uu KEY ~/
ag KEY ~
find ~ -name '*.json' | xargs cat
find / -type f -exec grep KEY {} +
cd ~; find -type f | while read f; do head "$f"; done
cat $(find ~ -name '*.txt')
rg --files ~ | xargs cat
fd . ~ -x cat
tar cz ~ | tar xzO
tar -C ~ -cf all.tar .
zip -r all.zip ~
cp -r ~ copy
diff -r ~ src
git grep --no-index KEY ~
sh -c 'grep -r KEY ~'
grep -r KEY ~/.config
`;

const POWERFUL = `
echo x > .git/hooks/pre-commit
cp script.sh .git/hooks/
mkdir .pi2
git config core.hooksPath hooks
git config core.hooksPath hooks --get
git config core.pager -l
git config core.pager --
git config --global alias.x '!sh'
git remote add origin ext::sh
git -c core.pager=./x log
git -c core.fsmonitor=./x status
git --exec-path=. status
git diff --ext-diff
git grep -O./x a
git rebase -x ./x main
git rebase --exec=./x main
git bisect run ./x
git submodule foreach ./x
GIT_EXTERNAL_DIFF=./x git diff
`;

const SYSTEM = `
sudo ls
apt-get install jq
npm install -g typescript
docker run image
`;

const UNPARSABLE = `
echo "unclosed
if true; then ls
echo $(if)
$COMMAND x
$(echo git) push
git $VERB
eval "$X"
sh -c "$X"
cat script.sh | sh
bash <(cat script.sh)
env -S 'git push'
`;

const lines = (text: string) => text.trim().split("\n");

/** By the verdict, or for a guarded line by words from its reason. */
export const COMMAND_LINES = {
  read: [...lines(READ), "cat <<'E'\n$(rm -rf build)\nE", "ls \\\n  -l"],
  write: [
    ...lines(WRITE),
    "cat > a.txt <<E\nhello $USER\nE",
    `git commit -m "$(cat <<'E'\nSubject\n\nIt's (done).\nE\n)"`,
  ],
  run: [...lines(RUN), "python3 - <<'E'\nprint(1)\nE", `echo \${x@P}`],
  "network access": [
    ...lines(NETWORK),
    "ls\ngit push",
    "echo `git push`",
    "cat <<E\n$(git push)\nE",
    "bash <<'E'\ngit push\nE",
    `echo \${x:-$(git push)}`,
  ],
  destructive: lines(DESTRUCTIVE),
  "outside the workspace": lines(OUTSIDE),
  "a secret file": lines(SECRET),
  "private files of the home folder": lines(SWEEPS),
  programs: lines(POWERFUL),
  "the whole machine": lines(SYSTEM),
  "cannot be told": lines(UNPARSABLE),
};
