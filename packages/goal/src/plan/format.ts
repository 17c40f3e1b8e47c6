/** Teaches a model to write a plan for parallel work. */
export const PLAN_FORMAT = `Write PLAN.md with one line for each task:

- [ ] {db} Add the users table (files: src/db/**, test/db.test.ts) (verify: npm test -- db)
- [ ] {api} Add the endpoint (needs: db) (files: src/api/**, test/api.test.ts) (verify: npm test -- api)

Each task goes to a worker with its own copy of the repository, who sees the goal and PLAN.md but not this conversation.
- files: every path that the task may write, from the folder of PLAN.md; *, ** and {a,b} work. Tasks run at the same time only if their files cannot overlap, and a task without files runs alone.
- needs: the ids of the tasks whose work it builds on. Leave it out where you can.
- verify: a command that fails now, and exits 0 once this task and those that it needs are done.
Leave the boxes empty: they are ticked as the tasks are merged.`;
