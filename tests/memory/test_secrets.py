import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.memory.secrets import redact

RANDOM = "Zq7" * 12
KEY_BODY = "TUlJRXZRSUJBREFOQmdrcWhraUc5dzBCQVFFRkFBU0M"
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("DB_PASSWORD={}", "fake-pass-123"),
        ("export PGPASSWORD={} && psql", "letmein"),
        ("postgres://app:{}@db.invalid/x", "fake-pass-123"),
        ("redis://:{}@cache.invalid", "p@ss"),
        ('{{"apiKey": "{}"}}', RANDOM),
        ("SECRET_KEY_PROD={}", "a8f7d6s5a4f3d2s1a0"),
        ("DB_PASSWORD={}", "My_Pa55word!"),
        ("DB_PASSWORD={}", "$uperS3cret!"),
        ("DB_PASSWORD={}", "ADMIN_2024"),
        ("POSTGRES_PASSWORD: {}", "mysecretpassword"),
        ("password={}", "swordfish"),
        ("Uid=sa;Pwd={};", "Hunter2abc"),
        ("postgres://u:{}@h/db", "ab/cd12XY"),
        ('{{\\"password\\": \\"{}\\"}}', "Hunter2abc"),
        ("<password>{}</password>", "Hunter2abc!"),
        ("sshpass -p {} ssh box", "Hunter2abc"),
        ("machine box login bob password {}", "Hunter2abc"),
        ("| Password | {} |", "Hunter2abc"),
        ("password: '{}'", "correct horse"),
        ("**Password:** {}", "hunter2x"),
        ("The admin password is {}.", "hunter2x"),
        ("管理画面のパスワードは{}です", "hunter2x"),
        ("APIキー：{}", RANDOM),
        ("curl -H 'Authorization: Bearer {}'", RANDOM),
        ("curl -u bob:{} localhost", "hunter2x"),
        ("mysql -u root -p{} shop", "hunter2x"),
        ("https://api.invalid/v1?token={}", RANDOM),
        ("use {} for now", "ghp_" + RANDOM),
        ("キーは{}を使う", "AIza" + RANDOM),
        ("{}", "sk-ant-api03-" + RANDOM),
        ("id {}", "AKIA" + "EXAMPLE0" * 2),
        ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("https://hooks.slack.com/services/{}", f"T000/B000/{RANDOM}"),
        ("a\n{}\nb", f"{BEGIN}\n{KEY_BODY}\n{END}"),
        ("cut off: {}", f"{BEGIN}\n{KEY_BODY}"),
    ],
)
def test_a_secret_is_replaced_and_nothing_else(template, secret):
    text, labels = redact(template.format(secret))
    assert text == template.format("[REDACTED]")
    assert labels
    assert redact(text) == (text, ())


@pytest.mark.parametrize(
    "text",
    [
        "The key is in .env",
        "The password is stored in 1Password, and the token is rotated monthly.",
        "API_KEY=$OPENAI_API_KEY and TOKEN=${TOKEN} and PASSWORD=<your password>",
        'token = os.environ["TOKEN"]; password = form.password; secret = load_secret()',
        "password: string",
        'First pass: `eslint --fix`, second pass: "type checking"',
        'The secret: `DATABASE_URL` is read at boot. Password: "see the vault"',
        "主キーはUUIDv7を使う。主キーは`order_v2_id`。トークンは100000まで",
        "Set max token to 128000; the token is 32-byte hex. The private key is id_ed25519",
        'PRIMARY_KEY = "user_id2"; TOKEN_URL=https://auth.invalid/v2; PWD=/home',
        "Use mysql with docker run -p3306:3306 at http://localhost:3000?email=a@b.com",
        "connect(password=password)",
        "MAX_TOKEN=4096 and max_tokens: 100000",
        "パスワードは.envに置く。キーはAWS_SECRET_ACCESS_KEYを使う。",
        "git@github.com:acme/shop.git and http://localhost:8080/a@b",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "pip install sk-learn-is-a-long-package-name",
        "Use a Bearer authentication-scheme header",
        'PRIMARY_KEY="id" and CACHE_KEY=users',
        "SSH_KEY=~/.ssh/id_ed25519",
    ],
)
def test_talk_about_secrets_is_kept(text):
    assert redact(text) == (text, ())


def test_a_repetition_of_a_secret_goes_too():
    assert "fake-pass-123" not in redact("DB_PASSWORD=fake-pass-123, so type fake-pass-123").text


@given(st.text(), st.text())
def test_a_token_is_found_in_any_surroundings(before, after):
    assert RANDOM not in redact(f"{before} ghp_{RANDOM} {after}").text
