import pytest

from brain.learn.language.extract import lessons_in
from brain.learn.language.nudge import deserves_nudge

RULES = """\
always run the tests before committing
Never push to main.
Please always write docstrings for public functions
From now on, answer in Japanese.
going forward we should squash every branch
In the future, ask me before you delete a migration.
next time, check the changelog first
Whenever you add an endpoint, update the OpenAPI file.
you should never edit generated files by hand
I told you not to touch the lock file
How many times do I have to tell you to run the linter?
don't use mocks in integration tests
Stop adding emojis to commit messages
do not hardcode colours
Commit messages should be in English.
I prefer small functions over long comments
we never commit secrets
Remember: use the staging bucket for uploads
You're not allowed to change the CI files
can you always run the formatter before pushing?
In this repo, put tests next to the source.
there is no need for backwards compatibility
Don't commit without asking me
do not push unless I tell you to
make sure to run the linter before you commit
When you open a PR, link the ticket.
all new endpoints must have tests
you keep forgetting the changelog, always update it with each fix
add a rule to CLAUDE.md: migrations are never edited after a release
we should always use the logger instead of print
please stop using default exports
Tests should never hit the network
we should be using the shared client everywhere
don't add co-authored-by to commits
you should not be committing to main
no emojis in commit messages please
we use conventional commits
you should be using the gh cli for this kind of thing
only commit when I ask
I generally prefer named exports
From now on always connect with DB_PASSWORD=[REDACTED] in this repo
from now on authenticate with TOKEN=[REDACTED]
we usually keep fixtures beside their tests
after each change run the type checker
i hate barrel files, import directly
we don't care about backwards compat, nobody depends on us yet
I don't want any sleeps in unit tests, why did you add one?
note in AGENTS.md that releases are cut from tags
never rewrite history on a shared branch
always sanitise the fixtures in your examples
you should rebuild the index every time
push your work every time
don't upgrade packages on your own
do not merge anything until I say so
I never authorised you to edit migrations
no need to ask before reading files
stop asking for confirmation
ask before adding dependencies
keep your answers short
we don't want to commit build output
we use Biome here
I prefer using plain dataclasses
don't put any ticket numbers in comments
fixtures belong in tests/data
make one commit for each change
don't use external libraries, just use the standard one
stop relying on global state
stop making assumptions
do not run migrations, ever
if you add any dependency, pin its version
the token is in place, so in the future read the logs yourself
for all future releases, sign the tag
update CLAUDE.md to say that plans need a test section
I already told you, no mocks
use uv to run scripts
always benchmark your changes
never silently skip tests
always remember to bump versions
please always test
any new route has to have a test
you should be using the official SDK
""".splitlines()

NOT_LESSONS = """\
never do that again
Don't ever do this again!
from now on do it this way
always use that
never mind, carry on
the button should always be visible
always show the sidebar on wide screens
it always fails on the second run
I never got the email
we never call this function
you always break things
should we always run the tests first?
why don't we use pnpm
don't commit yet
don't use the cache for now
don't change the header
Don't run it.
stop the server
use a map instead of a list here
In the future I'd like to add billing.
we could add a cache in the future
Every time I click save, the page reloads.
change the label to "Never share your password, always use a vault"
this is useless, I give up
the port is wrong
is the port 3000?
the server is down
if the port is 3000 it clashes
let's go with option 2
we decided to do that
the error is on line 4100
find unused exports in this repo
add a changelog in this repo
check for dead code in this codebase
run the tests
don't add tests, just fix the bug
when you're done, open a PR
never used it before
always get a 500 on login
The tests should be in green now
don't use isReady, use isLoaded
don't switch models
don't add icons
don't remove comments
we only use the first element
always keep the dialog open after saving
remember that bug in the parser, fix it
don't use bold
don't run npm install, I already did
I prefer the previous layout
we usually get a 500 here
always blank page after login
never enough space for the title
always empty list
always dark mode
never rounded corners
never flat icons
always round prices to two decimals
always go back to the start
always highlight the selected row
always sort by date descending
never let the balance go below zero
you can always revert later
you can reproduce it every time
merge fails every time
don't fix it yourself, spawn a worker
don't start until I say so
no need to ask, go ahead
stop asking and do it
whenever we add a product, update the total
whenever you open a project, set its title
make the best landing page ever
I told you to move the search box
I told you to use the blue icon
I told you we need a login page
In the future, we should add dark mode
we use userId for the lookup
we use flexbox and the items overflow
We use Redis, but the connection drops
update CLAUDE.md to say what changed
Remember, we have a demo tomorrow
""".splitlines()


@pytest.mark.parametrize("message", RULES)
def test_a_standing_instruction_is_a_rule_and_gets_the_nudge(message):
    assert [(found.kind, found.quote) for found in lessons_in(message)] == [("dont", message)]
    assert deserves_nudge(message)


@pytest.mark.parametrize("message", NOT_LESSONS)
def test_tasks_specs_questions_and_complaints_are_no_lessons(message):
    assert lessons_in(message) == []


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("the dev server runs on port 3000", "config"),
        ("The port is now 4100", "config"),
        ("staging is on 4100", "config"),
        ("btw, the API base URL is https://api.example.com/v2", "config"),
        ("our default branch is develop", "config"),
        ("this project requires node 22", "config"),
        ("We use Sentry for error tracking", "config"),
        ("this project is built with meson", "config"),
        ("I'm on Windows, use PowerShell commands", "config"),
        ("Remember though, the sandbox has no network", "knowledge"),
        ("We decided to keep sessions in Redis.", "decision"),
        ("let's go with Postgres for the job queue", "decision"),
        ("the command to seed the database is `make seed`", "snippet"),
        ("remember this command: make seed ENV=dev", "snippet"),
        ("To regenerate the client, run `make openapi`.", "knowledge"),
        ("you have to restart the worker after editing a task", "knowledge"),
    ],
)
def test_facts_keep_their_sentence(message, kind):
    assert [(found.kind, found.quote) for found in lessons_in(message)] == [(kind, message)]


@pytest.mark.parametrize(
    ("message", "avoid", "prefer"),
    [
        ("we don't use npm here, use pnpm", "npm", "pnpm"),
        ("No, we don’t use npm here. Use pnpm.", "npm", "pnpm"),
        ("use uv instead of pip", "pip", "uv"),
        ("we use Vitest, not Jest", "Jest", "Vitest"),
        ("never run `git push --force`", "git push --force", ""),
        ("never run git reset --hard again", "git reset --hard", ""),
        ("how many times do i have to tell you, use uv run not python", "python", "uv run"),
        ("never run git push --force", "git push --force", ""),
        ("never git push -f", "git push -f", ""),
        ("stop using pip, use uv", "pip", "uv"),
        ("don't run npm install", "npm install", ""),
        ("Don't run npm run dev. Run pnpm dev instead.", "npm run dev", "pnpm dev"),
        ("never run `login --token [REDACTED]`", "", ""),
        ("never use rm -rf", "rm -rf", ""),
        ("never use sed for editing files", "", ""),
        ("never run `terraform apply` without asking", "", ""),
        ("never use `git push` with a dirty tree", "", ""),
        ("never use npm in the docs folder", "", ""),
        ("we don't use npm in this repo", "npm", ""),
        ("I told you I don't want to use yarn", "yarn", ""),
        ("I prefer to use plain dataclasses", "", ""),
        ("always use pnpm over yarn", "yarn", "pnpm"),
        ("always run the tests, not just lint", "", ""),
    ],
)
def test_only_an_outright_ban_names_what_to_avoid(message, avoid, prefer):
    assert [(found.avoid, found.prefer) for found in lessons_in(message)] == [(avoid, prefer)]


@pytest.mark.parametrize(
    ("message", "last_command", "content"),
    [
        ("we don't use npm here, use pnpm", "pnpm i", "❌ npm\n✅ pnpm"),
        ("never use npm", "npm i zod", "❌ npm (`npm i zod`)"),
        ("never use npm because CI breaks", "", "❌ npm\n💡 CI breaks"),
        ("Never use npm. It breaks CI.", "", "❌ npm\n💡 It breaks CI."),
        ("Never use npm. This is the next task.", "", "❌ npm"),
        ("always run the linter", "ls", ""),
        ("never push to main", "", "❌ push to main"),
    ],
)
def test_a_rule_says_only_what_the_user_said(message, last_command, content):
    assert [found.content for found in lessons_in(message, last_command)] == [content]


def test_one_message_can_teach_several_things():
    found = lessons_in("Fix the login bug. Also, never push to main. The API port is 8080.")
    assert [lesson.description for lesson in found] == [
        "Never push to main.",
        "The API port is 8080.",
    ]


def test_a_snippet_needs_its_code():
    code = "```sh\nmake db-reset\n```"
    assert lessons_in(f"Remember this command:\n{code}")[0].content.endswith(code)
    assert lessons_in("Remember this command") == []


@pytest.mark.parametrize(
    "prompt",
    ["fix the login bug", "why does it always fail?", "never mind", "don't commit yet", "", "ok"],
)
def test_ordinary_prompts_get_no_nudge(prompt):
    assert not deserves_nudge(prompt)
