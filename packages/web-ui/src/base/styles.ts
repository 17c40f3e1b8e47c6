// The app's build joins these files, in this order, into chat.css, and uses app/linked-styles.ts in place of this module.
import base from "./styles/base.css";
import composer from "./styles/composer.css";
import conversation from "./styles/conversation.css";
import frame from "./styles/frame.css";
import panels from "./styles/panels.css";
import runs from "./styles/runs.css";
import small from "./styles/small-screens.css";

let sheet: CSSStyleSheet | undefined;

export function addStyles(root: ShadowRoot): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([base, composer, conversation, frame, panels, runs, small].join("\n"));
  }
  root.adoptedStyleSheets = [sheet];
}
