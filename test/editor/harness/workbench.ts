// What a person does and sees in the window. Verbs that act wait for their target; those that read do not.
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { until } from "../../support/until.ts";
import type { Ask } from "./link.ts";
import { root } from "./profile.ts";

export type Text = string | RegExp;

export const tidy = (text: string) => text.replace(/\s+/g, " ").trim();

export async function textsOf(locator: Locator) {
  return (await locator.filter({ visible: true }).allInnerTexts()).map(tidy).filter(Boolean);
}

/** For a step that is simply taken again when the window was not ready for it. */
export const appears = (locator: Locator) =>
  locator.waitFor({ timeout: 2000 }).then(
    () => true,
    () => false,
  );

export function workbenchVerbs(page: Page, ask: Ask) {
  return {
    ...quickInputVerbs(page),
    ...sideBarVerbs(page),
    ...messageVerbs(page, ask),
    ...editorAreaVerbs(page, ask),
    windows: () => page.context().pages(),
    statusBar: () => textsOf(page.locator(".statusbar-item")),
    clickStatusBar: (text: Text) => page.locator(".statusbar-item", { hasText: text }).first().click(),
    async widenSideBars(pixels: number) {
      for (const [part, side] of [
        ["sidebar", 1],
        ["auxiliarybar", -1],
      ] as const) {
        const box = await page.locator(`.part.${part}`).boundingBox();
        if (!box) continue;
        const edge = side > 0 ? box.x + box.width : box.x;
        await page.mouse.move(edge, box.height / 2);
        await page.mouse.down();
        await page.mouse.move(edge + side * pixels, box.height / 2);
        await page.mouse.up();
      }
    },
    async screenshot(name: string) {
      const path = join(root, "test-results", `${name}.png`);
      await page.screenshot({ path, animations: "disabled" });
      return path;
    },
  };
}

function quickInputVerbs(page: Page) {
  const widget = page.locator(".quick-input-widget");
  const input = widget.locator(".quick-input-box input");
  const rows = widget.locator(".quick-input-list .monaco-list-row");
  const labelled = (label: Text) => rows.locator(".label-name", { hasText: label }).first();
  // The palette lingers for a moment after its command has begun.
  const asked = input.and(page.locator(':not([aria-label^="Type the name of a command"])'));

  return {
    /** Takes the title as the palette shows it, category included. Does not wait for the command to end. */
    async runCommand(title: string) {
      const command = rows.locator(".label-name").getByText(title, { exact: true }).first();
      // An open palette does not learn of a command whose `when` clause has since come true.
      await until(`the palette offers ${title}`, async () => {
        await page.keyboard.press("F1");
        if (!(await appears(input))) return false;
        await input.fill(`>${title}`);
        if (await appears(command)) return true;
        await input.press("Escape");
      });
      await command.click();
    },
    async quickPickItems() {
      await asked.waitFor();
      await rows.first().waitFor();
      return await textsOf(rows);
    },
    async pick(label: Text) {
      await asked.waitFor();
      await labelled(label).click();
    },
    async answerInput(text: string) {
      await asked.fill(text);
      await asked.press("Enter");
    },
    dismissInput: () => asked.press("Escape"),
  };
}

function sideBarVerbs(page: Page) {
  const sideBar = page.locator(".part.sidebar");
  const rows = sideBar.locator(".monaco-list-row");
  const row = (text: Text) => rows.filter({ hasText: text }).first();
  const asking = page.locator(".monaco-dialog-box, .quick-input-widget").filter({ visible: true }).first();

  return {
    /** Shows the container that has this name in the activity bar. */
    async openView(name: string) {
      const tab = page.locator(".activitybar").getByRole("tab", { name }).first();
      const title = sideBar.locator(".title-label", { hasText: name });
      // A click hides the view when the window has just restored it.
      await until(`${name} is shown`, async () => {
        if ((await tab.getAttribute("aria-selected")) !== "true") await tab.click();
        return await appears(title);
      });
    },
    /** The side bar's rows that are on screen, from the top. */
    async treeRows() {
      const found = await rows.filter({ visible: true }).evaluateAll((elements) =>
        elements.map((element) => ({
          index: Number(element.getAttribute("data-index")),
          label: element.querySelector(".label-name")?.textContent ?? "",
          description: element.querySelector(".label-description")?.textContent ?? "",
          icon: /codicon-(\S+)/.exec(
            element.querySelector(".custom-view-tree-node-item-icon")?.className ?? "",
          )?.[1],
          level: Number(element.getAttribute("aria-level")),
        })),
      );
      return found.sort((a, b) => a.index - b.index).map(({ index: _index, ...shown }) => shown);
    },
    hoverRow: (text: Text) => row(text).hover(),
    hoverText: () => textsOf(page.locator(".workbench-hover")),
    /** VS Code drops a click on a row that it is redrawing, so this clicks until it has an effect: by default, a question. */
    async clickRow(text: Text, hasActed: () => Promise<unknown> = () => asking.isVisible()) {
      await until(
        `a click on ${String(text)} has acted`,
        async () => {
          await row(text).locator(".label-name").click();
          return await until("it has acted", hasActed, 5000).catch(() => false);
        },
        60_000,
      );
    },
    /** Rows move during a run, and a row's actions show only under the pointer. */
    async clickRowAction(text: Text, action: Text) {
      const button = row(text).getByRole("button", { name: action });
      await until(`${String(text)} offers ${String(action)}`, async () => {
        await row(text).hover();
        return await button.evaluateAll((found) => found.map((each) => (each as HTMLElement).click()).length);
      });
    },
    /** A button of the view's title bar or of its welcome text. */
    async clickViewButton(name: Text) {
      await sideBar.hover();
      await sideBar.getByRole("button", { name }).first().click();
    },
    welcomeText: async () => (await textsOf(sideBar.locator(".welcome-view-content"))).join(" "),
  };
}

function editorAreaVerbs(page: Page, ask: Ask) {
  const lenses = page.locator(".codelens-decoration");
  const webview = page.locator("iframe.webview").filter({ visible: true }).last();

  return {
    codeLenses: async () => (await textsOf(lenses)).join(" "),
    /** Clicks the lowest lens on screen with this title. Lenses are drawn anew at any time. */
    clickCodeLens: (title: string) =>
      until(`a lens offers ${title}`, () =>
        lenses
          .locator("a", { hasText: title })
          .filter({ visible: true })
          .evaluateAll((links) => {
            const [lowest] = links.sort((a, b) => b.getBoundingClientRect().y - a.getBoundingClientRect().y);
            return lowest?.getBoundingClientRect().toJSON();
          }),
      ).then(({ x, y, width, height }) => page.mouse.click(x + width / 2, y + height / 2)),
    /** Types in the active editor, after pressing `key`. */
    async type(text: string, key?: string) {
      await until("the editor has the focus", async () => {
        await ask("execute", "workbench.action.focusActiveEditorGroup");
        return await appears(page.locator(".editor-instance .monaco-editor.focused"));
      });
      if (key) await page.keyboard.press(key);
      await page.keyboard.insertText(text);
    },
    clickEditorButton: (name: Text) => page.locator(".editor-actions").getByRole("button", { name }).click(),
    diffText: async () => (await textsOf(page.locator(".multiDiffEntry"))).join(" "),
    /** What the page in front says. Its frames come and go while it loads. */
    pageText: () =>
      webview
        .contentFrame()
        .frameLocator("#active-frame")
        .locator("body")
        .innerText({ timeout: 1000 })
        .then(tidy, () => ""),
  };
}

function messageVerbs(page: Page, ask: Ask) {
  const list = page.locator(".notifications-center.visible");
  const listed = list.locator(".notification-list-item");
  const dialog = page.locator(".monaco-dialog-box");

  /**
   * Toasts fade, and VS Code shows at most three in 800 ms. The list behind the bell has them all, but closes
   * whenever its last one goes.
   */
  async function openList() {
    if (!(await list.isVisible())) await ask("execute", "notifications.showList");
  }
  const closeNotifications = () => ask("execute", "notifications.hideList");

  return {
    /** Leaves their list open. */
    async notifications() {
      await openList();
      return await textsOf(listed.locator(".notification-list-item-message"));
    },
    closeNotifications,
    async clickNotification(message: Text, button: Text) {
      const buttons = listed
        .filter({ hasText: message })
        .locator(".notification-list-item-buttons-container");
      const target = buttons.getByRole("button", { name: button }).first();
      await until(`${String(message)} offers ${String(button)}`, async () => {
        await openList();
        return await target.isVisible();
      });
      await target.click();
      await closeNotifications();
    },
    /** Waits for a modal dialog, clicks the button, and returns what the dialog said. */
    async answerDialog(button: string) {
      const said = tidy(await dialog.locator(".dialog-message-container").innerText());
      await dialog.getByRole("button", { name: button, exact: true }).click();
      return said;
    },
  };
}
