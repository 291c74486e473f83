/** The words that plans use, in English and Chinese with the commonest of other languages. */
import { stemOf, undecorated } from "./ids.ts";
import { rememberedByWord } from "./remembered.ts";

const FIELDS = {
  id: /^(?:(?:task|story)? ?id|(?:任务|任務) ?(?:id|编号|編號)|编号|編號|#|no\.?)$/,
  title:
    /^(?:title|name|task|task name|(?:user )?story|(?:任务|任務)(?:名称|名稱)?|(?:用户|使用者)故事|タスク名?|tare[fa]a?|aufgabe|t[ií]tulo|titel|标题|標題|名称|名稱)$/,
  description:
    /^(?:description|desc|(?:任务|任務)?(?:描述|说明|說明)|説明|descrição|descripción|beschreibung)$/,
  criteria:
    /^(?:acceptance(?: criteria| tests?| scenarios)?|(?:success |exit |done |completion |verification |validation )?criteria|acs?|definition of done|dod|done when|(?:验收|驗收|完成)(?:标准|標準|条件|條件|准则|準則)?|受け?入れ?(?:基準|条件)|完了条件|crit[eé]rios de acei?p?ta\S+|critères d.acceptation|akzeptanzkriterien)$/,
  verification:
    /^(?:(?:verification|validation)(?: steps| commands?)?|verify(?: by| with)?|validate|how to (?:verify|test)|test commands?|checks?|(?:验证|驗證)(?:方式|方法|步骤|步驟|命令|指令)?|検証(?:方法)?|verificação|verificación)$/,
  depends:
    /^(?:depends(?: ?on)?|dependenc(?:y|ies)|deps|blocked ?by|prerequisites?|(?:依赖|依賴|相依)(?:于|於|任务|任務|项|項|关系|關係)?|前置(?:任务|任務)|依存(?:関係)?|depende de|depend[eê]ncias)$/,
  status:
    /^(?:(?:task |story |current |implementation )?status|state|passes|(?:is )?(?:done|completed?)\??|(?:完成|任务|任務|当前)?(?:状态|狀態)|ステータス|状態|상태|estado|situação|statut|stato|статус)$/,
  model: /^(?:model|模型)$/,
  approval: /^(?:(?:needs |requires )?approval|(?:需要|人工)?(?:审批|審批|批准|核准))$/,
};

const SECTIONS = {
  tasks:
    /^(?!completed |finished |done )(?:\S+ ){0,2}(?:tasks|to-?dos?|to do|^task$|backlog|(?:user )?stories|work items|^steps$|^stages$|^etapas$|tasks [/&] subtasks|task (?:list|breakdown)|implementation (?:plan|steps|checklist))$|^(?!已完成|完了).{0,4}(?:任务|任務|待办|待辦|用户故事|使用者故事|タスク)(?:列表|清单|清單|事项|事項|分解|一覧)?$|^(?:\S+ )?(?:task|작업|태스크) ?목록$|^(?:offene |lista de |liste des )?(?:tarefas|tareas|tâches|aufgaben|задачи)(?: pend\S+| de implementa\S+)?$/,
  setup: /^(?:set ?up|(?:环境|環境)?(?:准备|準備))$/,
  checks: /^(?:(?:project )?checks|检查|檢查)$/,
  request: /^request$/,
  done: /^(?:(?:recently|already|previously|tasks|work|what(?:'s| is| was| has been)) )?(?:done|completed|finished)(?: (?:tasks?|work|items|stories|user stories|features|phases|steps|so far|log|this \w+))?$|^(?:complete|已完成.{0,3}|完成|完了(?:済み|した)?(?:タスク)?|완료|(?:tare[fa]as? )?(?:conclu[ií]d|completad)[oa]s?|erledigt|abgeschlossen)$/,
  overview: /^(?:overview|objective|introduction|summary|概述|目标|目標)$/,
  blockers: /^(?:blockers|阻塞|阻碍|阻礙)$/,
  notes: /^(?:notes(?: for .*)?|learnings|codebase patterns|备注|備註|笔记|筆記)$/,
  aside:
    /^(?:(?:open|unresolved|outstanding|remaining|clarifying|key) )?questions\b|\b(?:open questions|criteria$|(?:success|acceptance|exit|completion) criteria|definition of done|success metrics|non-goals|out of scope|legend|quality gates?|sign-?off)\b|(?:validation|review|verification|completion|acceptance|quality) checklist$|^(?:(?:open |key )?decisions|goals|risks|assumptions|prerequisites|(?:change|progress |work )?log|parallel example.*|done when|definition of ready|constitution check|self-review)$|待确认|待確認|(?:开放|開放|未决|未決)(?:问题|問題)|(?:验收|驗收|成功|完成)(?:标准|標準|基準|指标|指標)|非目[标標]|完了条件|crit[eé]rios/,
};

export type Field = keyof typeof FIELDS;
export type Section = keyof typeof SECTIONS;

const PHASE =
  /^(?:\d+\. )?(?:(?:phase|milestone|sprint|epic|stage|slice|increment|batch|week|day|wave|fase|etapa|étape|этап|阶段|階段|里程碑|フェーズ)[ -]?(?:\d|(?!s\b)[a-z]\b|[ivx]+\b|[一二三四五六七八九十])|第.{1,3}[阶階]段|m\d{1,2}(?!\w|[.-]\d|-[^m]))/i;
const PRIORITY =
  /^(?:(?:(?:high|medium|low|hoch|hohe|mittel|mittlere|niedrige?|alta|m[eé]dia|ba[ij]x?a)[ -])?priori[td]|[高中低]?(?:优先|優先)|tier \d|part \d|p\d(?![\w.-]))/i;
/** Ids that number something other than tasks: requirements, risks, questions, versions. */
const NOT_A_TASK =
  /^(?:n?fr|req|r|ac|sc|q|oq|adr|d|dec|risk|chk|v|tc|ec|g|kpi|uc|br|iteration|loop)(?![a-z])/i;

/** Headings over ways to try the result out. Numbered, such a heading is one of the plan's own stages. */
const TRIAL =
  /^\W*(?:(?:manual|final|automated|post-\w+) )?(?:verification|validation|qa|acceptance(?: tests?)?|smoke tests?|(?:test(?:ing)?|qa|final|pre-\w+) check(?:list|s)|manual test(?:s|ing)|test plan|(?:检查|验证|验收|测试)清单)\W*$/i;
const WORK =
  /\b(?:plan|plano|todo|tasks?|roadmap|milestones|phases|steps|order|remaining|next|pending|in progress|fix(?:es)?|bugs|issues|work|checklist)\b|[计計][划画劃]|步[骤驟]|里程碑|修[复復正]|任[务務]|手順|계획/i;

const REFERENCE =
  /requi[rs]|decisi|risk|goal|question|rules|option|scenario|example|persona|appendix|(?:use|test|edge) cases|anforderung|需求|要件|[决決][策定]|[风風][险險]|目[标標]/i;

export function isPhaseName(heading: string): boolean {
  return PHASE.test(undecorated(heading));
}

export function isPriorityName(heading: string): boolean {
  return PRIORITY.test(undecorated(heading));
}

/** Whether a heading names a group of tasks: a phase or a priority. */
export function isGroupName(heading: string): boolean {
  return isPhaseName(heading) || isPriorityName(heading);
}

export function isTaskId(id: string | undefined): id is string {
  return id !== undefined && !NOT_A_TASK.test(id) && !isGroupName(id);
}

/** Whether an id has letters before its number, as `A-1` and `FR-2` do, and is no step's or group's. */
export function isCode(id: string | undefined): id is string {
  return id !== undefined && !/^(?:\d|step|步|feature[ _-]?\d)/i.test(id) && !isGroupName(id);
}

/** Whether a heading is over things that are numbered like tasks and are none. */
export function isReferenceName(heading: string): boolean {
  return REFERENCE.test(heading);
}

export function isTrialName(heading: string): boolean {
  return TRIAL.test(heading);
}

/** Whether a heading is about work to do, which is less than to say that it holds the tasks. */
export function isWorkName(heading: string): boolean {
  return WORK.test(heading) || isGroupName(heading);
}

/** Whether an id calls its bearer a task or a story, as `Task 1`, `T001` and `US-1` do. */
export function saysTask(id: string | undefined): id is string {
  return id !== undefined && /^(?:task.*|t|us|story|任[务務].*|タスク|tare[fa]a?)$/.test(stemOf(id));
}

export const fieldNamed = lookUp(FIELDS);
export const sectionNamed = lookUp(SECTIONS);

function lookUp<Name extends string>(table: Record<Name, RegExp>): (label: string) => Name | undefined {
  const names = Object.keys(table) as Name[];
  return rememberedByWord((label) => {
    const words = label
      .slice(0, 80)
      .toLowerCase()
      .replaceAll(/[(（].*|[*`:：]|\p{Extended_Pictographic}|\uFE0F/gu, "")
      .replaceAll(/[_\s]+/g, " ")
      .replace(/^ ?(?:[\d.]+|[一二三四五六七八九十]+、)/, "")
      .trim();
    return names.find((name) => table[name].test(words));
  });
}

/** What people put in a list that has nothing in it. */
export function isPlaceholder(text: string): boolean {
  return /^[_(*]*(?:none|nothing|n\/a|tbd)(?: yet)?[_)*.]*$/i.test(text);
}

export function isYes(value: string): boolean {
  return /^[\s*`]*(?:required|yes|true|needed|是|需要|必[须須需])/i.test(value);
}
