import { textOf, type UserMessage } from "@pi2/ai";
import type { Hooks, Route } from "../hooks.ts";

/** The two routes to pick from, or nothing while Auto mode is off. */
export type AutoOptions = () => Promise<{ light: Route; pro: Route } | undefined>;

const MAX_SIMPLE_LENGTH = 280;

const ENGINEERING = `add analy[sz] architect algorithm api async benchmark bug build chang class cod commit compil config creat crash
  databas debug delet depend deploy design edit endpoint error exception fail fix function implement install lint mak merg migrat
  modul optimi[sz] pars patch perform plan rebas refactor regex remov renam replac review rewrit schema script secur sql
  test trace typ updat upgrad writ`;
const ENGINEERING_IN_CHINESE =
  "代码|实现|修复|修改|重构|调试|测试|编译|构建|部署|架构|设计|优化|性能|算法|函数|接口|模块|数据库|脚本|配置|依赖|错误|报错|异常|崩溃|迁移|审查|分析|编写|写一?个|添加|删除|创建|安装|合并|提交|程式|實現|實作|修復|重構|除錯|測試|編譯|優化|錯誤";
const ENDINGS =
  "(e|s|es|e?d|ged|ted|ing|ging|ting|er|ers|is|ure|ures|ion|ions|ation|ations|ment|ency|encies|ance|ity|gy)?";

/** The first sign that is found sends a prompt to the pro model. */
const SIGNS: [why: string, found: (text: string) => boolean][] = [
  ["a long prompt", (text) => text.length > MAX_SIMPLE_LENGTH && [...text.slice(0, 600)].length > MAX_SIMPLE_LENGTH],
  ["code", (text) => /[`{}]|=>|==|::|\w\(.*\)|\w[_/\\]\w|\w\w\.[a-z]{1,4}\b|[a-z]{2}[A-Z][a-z]|\s--\w/.test(text)],
  [
    "engineering words",
    (text) =>
      new RegExp(`\\b(${ENGINEERING.split(/\s+/).join("|")})${ENDINGS}\\b|${ENGINEERING_IN_CHINESE}`, "i").test(text),
  ],
  [
    // Several sentences, a question of cause, or a script whose words we cannot judge.
    "in doubt",
    (text) =>
      /\n|([.?!。？！]\s*\S.*){2}|\b(why|not sure|unsure|wrong|broken)\b|为什么|不确定|(?![\p{sc=Latin}\p{sc=Han}])\p{L}/iu.test(
        text,
      ),
  ],
];

const FOLLOW_UP =
  /^(y|yes|yeah|yep|no|nope|ok|okay|sure|right|good|great|please|continue|proceed|next|again|retry|go (on|ahead)|do (it|that|so)|keep going|try again|sounds good)\b/i;
const FOLLOW_UP_IN_CHINESE = ["好", "是", "对", "行", "嗯", "可以", "继续", "不"];
const MAX_FOLLOW_UP_LENGTH = 40;

/** Picks the model before each turn from the prompt alone, with no request. */
export function autoMode(routes: AutoOptions): Hooks {
  return {
    name: "auto mode",
    async beforeTurn(prompt, context) {
      const both = await routes();
      if (!both) return;
      const inUse = context.conversation.settings.model?.model;
      const { tier, why } = judge(prompt, inUse && (inUse === both.light.model.info.model ? "light" : "pro"));
      const route = withImageSupport(both[tier], both, prompt);
      context.configure(route);
      context.emit({ type: "auto", model: route.model.info.model, reasoning: route.reasoning ?? null, why });
    },
  };
}

/** If only the other model accepts the prompt's image, uses that model, at the reasoning level already chosen. */
function withImageSupport(route: Route, { light, pro }: Record<"light" | "pro", Route>, prompt: UserMessage): Route {
  if (!hasImage(prompt)) return route;
  return { ...route, model: [pro, light].find(({ model }) => model.info.images)?.model ?? route.model };
}

const hasImage = (prompt: UserMessage) => prompt.content.some((part) => part.type === "image");

function judge(prompt: UserMessage, inUse: "light" | "pro" | "" | undefined): { tier: "light" | "pro"; why: string } {
  if (hasImage(prompt)) return { tier: "pro", why: "an image" };
  const text = textOf(prompt).trim();
  const [why] = SIGNS.find(([, found]) => found(text)) ?? [];
  if (why) return { tier: "pro", why };
  const followsUp = FOLLOW_UP.test(text) || FOLLOW_UP_IN_CHINESE.some((word) => text.startsWith(word));
  if (inUse && text.length <= MAX_FOLLOW_UP_LENGTH && followsUp) return { tier: inUse, why: "a follow-up" };
  return { tier: "light", why: "short and simple" };
}
