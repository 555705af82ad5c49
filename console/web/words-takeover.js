// The phrases of taking a desktop over. words.js has the rest.

/** @satisfies {Record<string, [string, string]>} */
export const takeOverWords = {
  takeOver: ['Take over', '接管'],
  handBack: ['Hand back', '交还'],
  requestDone: ['Done', '已完成'],
  decline: ['Decline', '拒绝'],
  openConsole: ['Take over in the console', '在控制台中接管'],
  askedForYou: ['The agent asks for you', '智能体请你协助'],
  takingOver: ['Stopping the agent…', '正在暂停智能体…'],
  youHaveIt: ['You have the desktop', '桌面已由你接管'],
  askedHint: ['These are the agent’s words. Check the address on its screen before you enter a password.', '以上是智能体的原话。输入密码前，请先核对它屏幕上的网址。'],
  askedRealHint: ['These are the agent’s words. Use your own mouse and keyboard; Take over keeps it from looking meanwhile.', '以上是智能体的原话。请直接使用你的鼠标和键盘；点“接管”可让它在此期间无法查看。'],
  holdingHint: ['The agent can neither act nor look, and nothing that you type is recorded. Shift+Esc leaves the picture.', '智能体既不能操作也不能查看，你输入的内容不会被记录。按 Shift+Esc 可离开画面。'],
  holdingRealHint: ['The agent can neither act nor look. Use your own mouse and keyboard.', '智能体既不能操作也不能查看。请直接使用你的鼠标和键盘。'],
  takenElsewhereHint: ['Another page took it over. A minute after that page has gone, the agent gets it back.', '桌面是在另一个页面接管的。该页面关闭一分钟后，桌面会自动还给智能体。'],
  takeOverLost: ['The connection to the desktop was lost. Take over again within a minute, or the agent gets it back.', '与桌面的连接已断开。请在一分钟内重新接管，否则桌面会还给智能体。'],
  handedBack: ['The agent has the desktop again.', '桌面已交还给智能体。'],
  declined: ['The agent has been told no.', '已告知智能体你拒绝了。'],
  manualKeys: ['The desktop’s keyboard. Shift+Esc leaves it.', '桌面的键盘。按 Shift+Esc 离开。'],
}
