/** The Review view: what waits for a person's word, each with its evidence. */

import * as vscode from "vscode";
import type { Backend, Backends } from "../backends";
import { dotted, formatNumber, icon, KINDS } from "../presentation";
import { type Evidence, getReview, type Lesson, type Page, type Review, type Suggestion } from "../protocol";
import { anchoredRow, memoryRow } from "./rows";
import { byFolder, following, paged, type Row, View } from "./view";

const { t } = vscode.l10n;

/** Up to this many in a section show their evidence at once. */
const MOST_OPEN_AT_FIRST = 5;
const MOST_QUOTES = 5;
const FETCHED_AT_FIRST = 100;

export function registerReview(backends: Backends): vscode.Disposable {
  // The badge needs these even while the view is hidden, so the view reuses them.
  let reviews = new Map<Backend, Promise<Review>>();
  const reviewOf = (backend: Backend, limit: number) =>
    (limit <= FETCHED_AT_FIRST ? reviews.get(backend) : undefined) ??
    backend.client.sendRequest(getReview, { limit });

  const view = new View("brain.review", (limit) =>
    byFolder(backends, (backend) => sections(backend, (most) => reviewOf(backend, most)), limit),
  );

  const update = async () => {
    const limit = FETCHED_AT_FIRST;
    reviews = new Map(
      backends.running.map((backend) => [backend, backend.client.sendRequest(getReview, { limit })]),
    );
    const counts = [...reviews.values()].map((review) => review.then(waitingIn, () => 0));
    const value = (await Promise.all(counts)).reduce((sum, count) => sum + count, 0);
    view.tree.badge = { value, tooltip: t("{0} to review", value) };
    view.tree.description = value > 0 ? formatNumber(value) : "";
    view.refresh();
  };
  return vscode.Disposable.from(view, following(update, backends.onDidChange));
}

function waitingIn(review: Record<keyof Review, Page<unknown>>): number {
  return Object.values(review).reduce((sum, { total }) => sum + total, 0);
}

async function sections(backend: Backend, load: (limit: number) => Promise<Review>): Promise<Row[]> {
  const review = await load(FETCHED_AT_FIRST);

  function section<Item>(
    label: string,
    tooltip: string,
    pageIn: (review: Review) => Page<Item>,
    toRow: (backend: Backend, item: Item) => Row,
  ): Row[] {
    const { total } = pageIn(review);
    const startsOpen = total <= MOST_OPEN_AT_FIRST;
    const children = async (limit: number) =>
      paged(pageIn(await load(limit)), (item) => ({ ...toRow(backend, item), startsOpen }));
    const description = formatNumber(total);
    return total > 0 ? [{ key: label, label, description, tooltip, startsOpen: true, children }] : [];
  }

  return [
    ...section(
      t("Newly learned"),
      t("Agents already hear these, marked as unreviewed"),
      ({ learned }) => learned,
      lessonRow,
    ),
    ...section(
      t("Conflicting"),
      t("Approving one replaces the older memory"),
      ({ conflicting }) => conflicting,
      lessonRow,
    ),
    ...section(
      t("Suggested"),
      t("These may be rules. No agent hears one until you approve it"),
      ({ suggested }) => suggested,
      suggestionRow,
    ),
    ...section(
      t("Said again"),
      t("You had to repeat these rules, although they were saved"),
      ({ repeated }) => repeated,
      repeatedRow,
    ),
    ...section(
      t("Stale"),
      t("The code that these are about has changed"),
      ({ stale }) => stale,
      anchoredRow,
    ),
    ...section(
      t("Often overridden"),
      t("Agents keep overriding these guards. Keep, change or lift each one"),
      ({ overridden }) => overridden,
      (_, memory) => memoryRow(backend, memory, "overridden"),
    ),
    ...section(
      t("Unused"),
      t("Not recalled, opened or changed for months"),
      ({ unused }) => unused,
      (_, memory) => memoryRow(backend, memory, "unused"),
    ),
  ];
}

function lessonRow(backend: Backend, lesson: Lesson): Row {
  const { replaces, proposes } = lesson;
  const row = { ...memoryRow(backend, lesson), description: proposes && t("asked by an agent") };
  const grounds = lesson.evidence.map(quoteRow);
  if (replaces) {
    grounds.unshift({
      ...memoryRow(backend, replaces),
      contextValue: "memory",
      description: proposes === "forget" ? t("would be forgotten") : t("would be replaced"),
      iconPath: icon("diff-removed", "charts.red"),
    });
  }
  if (replaces && proposes !== "forget") {
    const sides = [replaces, lesson].map(({ uri }) => vscode.Uri.parse(uri));
    const title = t("{0}: current ↔ proposed", replaces.name);
    row.command = { title, command: "vscode.diff", arguments: [...sides, title] };
  }
  // A new key opens the row when evidence arrives after it.
  row.key += `\n${String(grounds.length)}`;
  return { ...row, children: grounds.length > 0 ? () => grounds : undefined };
}

function suggestionRow({ folder }: Backend, { name, headline, kind, guards, evidence }: Suggestion): Row {
  const stops = guards.map((guard) => t("Would stop: {0}", guard));
  return {
    key: name,
    label: headline,
    tooltip: [headline, ...stops, ...evidence.map(quoted)].join("\n\n"),
    iconPath: KINDS[kind].icon,
    contextValue: "suggestion",
    target: { folder: folder.uri.toString(), name },
    children: () => evidence.map(quoteRow),
  };
}

function repeatedRow(backend: Backend, rule: Lesson): Row {
  const row = memoryRow(backend, rule, "repeated");
  const evidence = rule.evidence.slice(-MOST_QUOTES);
  return {
    ...row,
    tooltip: [row.tooltip, ...evidence.map(quoted)].join("\n\n"),
    children: evidence.length > 0 ? () => evidence.map(quoteRow) : undefined,
  };
}

function quoteRow(evidence: Evidence, index: number): Row {
  return {
    key: String(index),
    label: evidence.quote.replace(/\s+/g, " "),
    description: sourceOf(evidence),
    tooltip: quoted(evidence),
    iconPath: icon("quote"),
  };
}

function quoted(evidence: Evidence): string {
  return `${evidence.quote}\n${sourceOf(evidence)}`;
}

function sourceOf({ host, date }: Evidence): string {
  return dotted([host, date.slice(0, 10)]);
}
