// The phrases that say why: an action's refusal codes, and the rules behind an item's level.

/** @satisfies {Record<string, [string, string]>} */
export const reasonWords = {
  'code.invalid_argument': ['The call was not valid.', '调用参数无效。'],
  'code.no_snapshot': ['The agent had not looked at the window first.', '智能体没有先查看该窗口。'],
  'code.snapshot_expired': ['The agent’s last look was too old.', '智能体上次看到的内容已过期。'],
  'code.stale_element': ['The target had changed or gone.', '目标已改变或消失。'],
  'code.not_found': ['The target was not found.', '没有找到目标。'],
  'code.ambiguous': ['Several things matched the target.', '有多个对象与目标匹配。'],
  'code.disabled': ['The control was disabled.', '该控件不可用。'],
  'code.covered': ['Something covered the target.', '目标被遮挡。'],
  'code.interrupted': ['A person or another window took over.', '操作被人或其他窗口打断。'],
  'code.text_mismatch': ['The field did not take the text as typed.', '字段中的内容与输入的不一致。'],
  'code.timeout': ['It took too long.', '操作超时。'],
  'code.unavailable': ['The desktop or the app could not do it.', '桌面或应用无法完成该操作。'],
  'code.app_not_allowed': ['The app is closed to the agent.', '该应用不对智能体开放。'],
  'code.password_field': ['The field is for a secret.', '该字段用于填写机密。'],
  'code.approval_required': ['It needed your approval.', '需要你的批准。'],
  'code.approval_denied': ['You or your rules said no.', '你或你的规则拒绝了它。'],
  'code.tool_denied': ['Your rules deny this call.', '你的规则禁止此调用。'],
  'code.stopped': ['You had stopped all actions.', '你已停止所有操作。'],

  'rule.base': ['An event of this kind starts at {0}.', '此类事件的初始级别为 {0}。'],
  'rule.blocked': ['The agent cannot go on without you, which makes it {0}.', '没有你，智能体无法继续，因此为 {0}。'],
  'rule.unproven': ['That the agent is blocked is only inferred, so it stays {0}.', '智能体被阻塞只是推断，因此仍为 {0}。'],
  'rule.healthy': ['All is well, so it is {0}.', '一切正常，因此为 {0}。'],
  'rule.looking': ['You are watching the session, which lowers it to {0}.', '你正在查看该会话，因此降为 {0}。'],
  'rule.carriedOn': ['The agent carried on without your answer, so it is {0}.', '智能体没有等你回答就继续了，因此为 {0}。'],
  'rule.aborted': ['You aborted the turn yourself, so it is {0}.', '本轮由你中止，因此为 {0}。'],
  'rule.few': ['There are too few subagents to be a runaway, so it is {0}.', '子智能体的数量还不算失控，因此为 {0}。'],
}
