import pytest

from brain.learn.language.extract import lessons_in
from brain.learn.language.nudge import deserves_nudge

RULES = """\
今後はコミット前に必ずテストを実行して
これからは日本語で回答してください
毎回lintをかけてね
mainに直接pushしないこと
勝手にコミットしないで
勝手にファイルを消すな
コミットメッセージは英語で書いて
コミットメッセージは日本語で
コメントは日本語でお願いします
anyは使わないでって言ったよね？
テストを先に書いてって前にも言ったでしょ
何度も言うけど、型を省略しないで
次からはブランチを切ってから作業して
PRを作るときはテンプレートに従ってください
pushする前にビルドを通すようにして
このプロジェクトではクラスコンポーネントは使わない
console.logは禁止です
後方互換性は考えなくていい
絶対に本番DBを触らないで
二度とforce pushするな
基本的にテストはモックなしで書いてほしい
変数名はキャメルケースに統一して
依存を足すときは事前に相談してください
作業が終わったら毎回CHANGELOGを更新しておいて
マイグレーションは手で編集しないようにCLAUDE.mdに書いておいて
パッケージの追加は常にuvを使う
今後はissueを立ててから実装する
日本語で答えて
コミットは機能ごとに分けるようにしてください
テストを通すためにテストを書き換えるのはやめて
不要なコメントは書かないでください
フォールバックは入れないでほしい
これからはPRの説明を短くしてもらえますか？
シークレットをログに出してはいけない
yarnじゃなくてpnpmね
コミットする前にフォーマットかけて
コミットにCo-Authored-Byは入れないで
必ず原因を調査してから修正してください
修正したら必ず結果を教えて
ライブラリを追加する場合は確認を取ってください
eslint-disableで逃げないで
mainで作業しないで、ブランチ切って
pythonはuv runで実行して
これからはコミットは私がやります
実装が終わったらテストを流すようにして
指示するまでpushしないで
今後はDB_PASSWORD=[REDACTED]で接続して
今後は画面を変えたらスクショを撮って
依存を増やす前に相談して
今後のリリースはタグから作って
今後はレビューも担当してもらう
変更はためずにこまめにコミットして
いちいち確認しないで
勝手に消さないで
勝手にリファクタしない
今後はリリースノートを自動で作る
今後ログは英語で出せ絶対
変更前に影響を調べてから作業する
前置きはいらない
pushは指示があったときだけにして
コメントに経緯を書かないで
ブランチ名はfix/から始めて
ドキュメントは docs/ に置くようにして
わからないことは推測せず質問して
Pythonの実行にはuvを使ってください
型を書いてって何度も言ってる
先に設計を書くルールをCLAUDE.mdに足して、次回から守れるようにして
""".splitlines()

NOT_LESSONS = """\
二度とやらないで
それは今後やめて
今後は気をつけて
同じミスを二度としないで
今後はこのようにして
ボタンは常に表示して
起動時に毎回設定を読み込むようにして
毎回エラーになる
毎回落ちるので直して
毎回タイムアウトするんだけど調べて
常にnullになってて
必ず失敗するのはなぜ？
今後の予定を教えて
今後使うかもしれないので残して
今後拡張しやすいようにリファクタして
今回はテストを書かないで
まだコミットしないで
とりあえずnpmじゃなくてpnpmを使って
テストを実行して
コミットしてpushして
どういうこと
つまりキャッシュが効いてないということ。
勝手に画面が閉じるのを直して
pnpmを使うべきですか？
命名規則に従うようにしてほしい、linterで検査できる？
ポートは3000ですか
APIは500です
もういい、自分でやる
何度も言わせないで
それでいきましょう
コメントは英語になってるか確認して
基本的にOKなのでマージして
userIdは使わないで
gitじゃなくて設定の問題だと思うので調べて
やりたいこと
テストは通るようにして
今後は画面に合計を表示して
フッターは常に固定で
ゲストの投稿は禁止にして
勝手に閉じないようにして
CLAUDE.mdを読んで、わかったことを教えて
今後の作業はissueにまとめて
これからは忙しくなっていく
今後はアクセスが増える
今後は多言語にも対応したい
勝手に進めていいよ
勝手に画面が更新しない
前回の値を記憶して
説明なしでコードだけ出して
必ず質問文をシャッフルして
毎回テストが重複してて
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
        ("ポートは4100です", "config"),
        ("開発サーバーはポート3000で動いています", "config"),
        ("ポートは3000から4100に変わりました", "config"),
        ("ステージングのURLは https://stg.example.com です。", "config"),
        ("認証はCognitoを使うことにしました", "decision"),
        ("パッケージマネージャはpnpmです", "config"),
        ("ORMはDrizzleでいきます", "decision"),
        ("このコマンドを覚えておいて: `make seed`", "snippet"),
        ("型を再生成するには `make types` を実行します", "knowledge"),
    ],
)
def test_facts_keep_their_sentence(message, kind):
    assert [(found.kind, found.quote) for found in lessons_in(message)] == [(kind, message)]


@pytest.mark.parametrize(
    ("message", "avoid", "prefer"),
    [
        ("npmじゃなくてpnpmを使って", "npm", "pnpm"),
        ("npmは使わないで、pnpmを使って", "npm", "pnpm"),
        ("npmは使わないで。代わりにpnpmを使って。", "npm", "pnpm"),
        ("このプロジェクトでは pip ではなく uv を使ってください", "pip", "uv"),
        ("`git push --force`は絶対に実行しないで", "git push --force", ""),
        ("git reset --hardは禁止", "git reset --hard", ""),
        ("git push --forceは禁止", "git push --force", ""),
        ("npm installは使わないで。pnpm installを使って", "npm install", "pnpm install"),
        ("今後はyarnを使用することが無いようにして", "", ""),
        ("勝手にgit pushしないで", "", ""),
        ("CIではnpmを使わないで", "", ""),
        ("developにはpushしないこと", "", ""),
    ],
)
def test_only_an_outright_ban_names_what_to_avoid(message, avoid, prefer):
    assert [(found.avoid, found.prefer) for found in lessons_in(message)] == [(avoid, prefer)]


def test_a_reason_is_kept_when_one_is_given():
    (lesson,) = lessons_in("CIが壊れるので、npmは使わないで、pnpmを使って")
    assert lesson.content == "❌ npm\n💡 CIが壊れるので\n✅ pnpm"


@pytest.mark.parametrize("prompt", ["テストを直して", "なぜ必ず落ちるの？", "非常に良いです"])
def test_ordinary_prompts_get_no_nudge(prompt):
    assert not deserves_nudge(prompt)
