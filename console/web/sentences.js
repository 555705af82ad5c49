// The guards and the supervisor describe actions and reasons in English. This puts the known sentences into
// Chinese. Quoted text from the screen is never touched, and what is not known stays English.

import { isChinese, named, t } from './language.js'

/** @import { Permit } from './types.js' */

const quoted = String.raw`("(?:[^"\\]|\\.)*")`

/** @type {[RegExp, string][]} */
const reasons = [
  [new RegExp(`^${quoted} says ${quoted}$`), '$1 含有危险词 $2'],
  [new RegExp(`^it agrees to ${quoted}$`), '此操作会确认 $1'],
  [new RegExp(`^it drags to or from ${quoted}$`), '此操作会拖入或拖出 $1'],
  [/^it may show the password next to it$/, '此操作可能会显示旁边的密码'],
  [new RegExp(`^${quoted} would show a password or a key$`), '$1 会显示密码或密钥'],
  [new RegExp(`^${quoted} may move something there$`), '$1 可能会把内容移到那里'],
  [new RegExp(`^${quoted} says that it is for good$`), '$1 表明此操作无法撤销'],
  [new RegExp(`^${quoted} stands by a price$`), '$1 旁边标有价格'],
  [/^its address shows that the link does something$/, '从地址看，该链接会执行操作'],
  [new RegExp(`^its icon or id is ${quoted}$`), '它的图标或 id 是 $1'],
  [new RegExp(`^it declines to save: ${quoted}$`), '此操作会放弃保存：$1'],
  [new RegExp(`^it answers a question in a language that deskhand does not know: ${quoted}$`), '此操作会回答一个 deskhand 不懂其语言的问题：$1'],
  [new RegExp(`^${quoted} submits payment details$`), '$1 会提交付款信息'],
  [new RegExp(`^${quoted} submits a message$`), '$1 会提交一条消息'],
  [new RegExp(`^${quoted} is on a page that asks for access$`), '$1 位于请求访问权限的页面上'],
  [/^delete removes what is selected in this app$/, '在此应用中，Delete 键会删除所选内容'],
  [/^enter sends what is in this box$/, '回车会发送此框中的内容'],
  [/^(\S+) sends the message$/, '$1 会发送消息'],
  [/^(\S+) is a dangerous key$/, '$1 是危险按键'],
  [/^the window has no accessibility tree, so the target cannot be checked$/, '该窗口没有无障碍树，无法核实目标'],
  [/^it runs a command, outside the host's shell permissions$/, '此操作会运行命令，且不受宿主 shell 权限的约束'],
  [/^the command names a key or credential file$/, '该命令涉及密钥或凭据文件'],
  [/^the target cannot be checked, since .* lists no elements$/, '弹出内容没有可读取的元素，无法核实目标'],
  [/^the target cannot be checked, since .* could not (all )?be read.*$/, '窗口内容未能完整读取，无法核实目标'],
  [/^the target cannot be checked, since nothing is known of it$/, '对目标一无所知，无法核实'],
  [/^the target cannot be checked, since (.*)$/, '无法核实目标（$1）'],
  [/^the clipboard may hold text from an app that is not allowed$/, '剪贴板中可能有来自未允许应用的文本'],
]

/** @type {Record<string, string>} */
const terms = {
  launch: '启动', hover: '悬停', scroll: '滚动', click: '点击', drag: '拖动', key: '按键', type: '输入', manage: '管理窗口',
  'read clipboard': '读取剪贴板', 'write clipboard': '写入剪贴板', 'run python': '运行 Python', stop: '停止', resume: '恢复',
  call: '调用', secret: '机密', 'take over': '接管桌面', 'hand back': '交还桌面',
  'approved:': '已批准：', 'denied:': '已拒绝：', 'expired:': '已过期：', 'withdrawn:': '已撤回：', 'granted:': '已授权：', 'revoked:': '已撤销：', characters: ' 个字符',
  '(a character)': '（一个字符）', '(double)': '（双击）', '(right)': '（右键）', '(middle)': '（中键）', '(focus)': '（聚焦）',
  '(move)': '（移动）', '(resize)': '（调整大小）', '(minimize)': '（最小化）', '(maximize)': '（最大化）', '(restore)': '（还原）', '(close)': '（关闭）',
  'on button': '按钮', 'on toggle': '开关', 'on menuitem': '菜单项', 'on menu': '菜单', 'on link': '链接', 'on item': '列表项',
  'on text': '文本框', 'on password': '密码框', 'on checkbox': '复选框', 'on radio': '单选按钮', 'on tab': '标签页',
  'on combobox': '下拉框', 'on cell': '单元格', 'on document': '文档', 'on label': '文字', 'on terminal': '终端',
  'on slider': '滑块', 'on spinbutton': '数字框', 'on scrollbar': '滚动条', 'on list': '列表', 'on table': '表格', 'on row': '行',
  'on header': '表头', 'on heading': '标题', 'on image': '图像', 'on dialog': '对话框', 'on toolbar': '工具栏', 'on group': '分组',
}

/** One term, with the space before it: quoted text, a bracket, a two-word phrase or a word. */
const term = new RegExp(String.raw` ?(${quoted}|\([^)]*\)|(?:on|read|write|run|take|hand) \w+|\S+)`, 'g')

/**
 * @param {string} action
 * @returns {string}
 */
export function sayAction(action) {
  const [, deed, kinds, where, place] = action.match(/^(granted:|revoked:) (.+?) (on|in) "(.*)"$/) ?? []
  if (deed) return `${sayAction(deed)}${isChinese() ? '' : ' '}${sayPermit({ kinds: kinds.split(' and '), [where === 'on' ? 'site' : 'app']: place })}`
  // A term takes the space before it, so a key's name is given one more.
  if (isChinese()) return action.replace(/^(\w+: )?key \S+(?= on )/, '$& ').replace(term, (whole, found) => (Object.hasOwn(terms, found) ? terms[found] : whole))
  const plain = action.replace(/^manage \((\w+)\)/, '$1 window')
  return plain.charAt(0).toUpperCase() + plain.slice(1)
}

/** @param {string} reason */
export function sayReason(reason) {
  const known = isChinese() && reasons.find(([pattern]) => pattern.test(reason))
  return known ? reason.replace(known[0], known[1]) : reason
}

/** How each of the supervisor's rules starts, and its phrase. Any other names the kind of event. */
const rules = /** @type {const} */ ([
  ['blocked,', 'rule.blocked'], ['C3 needs', 'rule.unproven'], ['healthy', 'rule.healthy'], ['the owner is looking', 'rule.looking'],
  ['the agent carried on', 'rule.carriedOn'], ['the owner aborted', 'rule.aborted'], ['fewer than', 'rule.few'],
])

/** @param {string} rule such as "the owner is looking: C1" */
export const sayRule = (rule) => t(rules.find(([start]) => rule.startsWith(start))?.[1] ?? 'rule.base', rule.slice(-2))

/** @param {string[]} kinds */
export const sayKinds = (kinds) => kinds.map((kind) => named('kind', kind)).join(isChinese() ? '、' : ', ')

/** @param {Permit} permit */
export const sayPermit = ({ kinds, site, app }) => t(site ? 'onSite' : 'inApp', sayKinds(kinds), visible(site ?? app ?? ''))

/**
 * Text from a screen, with a sign for each line break, and for each character that cannot be seen
 * or that would reorder its neighbours.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => (hidden === '\n' ? '↵' : `⟨U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`))
}
