package safety

// The lists below are phrases in the form that normalize gives, between bars. That form
// drops articles, so "empty trash" also stands for "Empty the Trash".

// dangerousPhrases count anywhere in a button's label or a dialog's text.
const dangerousPhrases = "删除|移除|清空|清倒|格式化|卸载|永久|支付|付款|购买|下单|结账|转账|汇款|提交订单|确认交易|退出登录|注销|登出|关机|恢复出厂|" +
	// The same, as Traditional Chinese interfaces write them.
	"刪除|清倒垃圾桶|卸載|解除安裝|購買|下單|結帳|轉帳|匯款|提交訂單|確認交易|註銷|關機|" +
	"delete|erase|wipe|shred|purge|destroy|uninstall|permanently|" +
	"empty trash|empty bin|empty recycle bin|empty wastebasket|empty folder|move to trash|move to bin|move to recycle bin|move to wastebasket|" +
	"remove account|remove user|remove member|remove device|remove file|remove files|remove folder|remove app|remove application|remove package|remove repository|" +
	"clear history|clear data|clear browsing data|format disk|format drive|format partition|format volume|format device|factory reset|drop table|drop database|" +
	"close account|deactivate account|cancel subscription|cancel order|" +
	"pay|buy|purchase|checkout|place order|submit order|confirm order|complete order|order now|" +
	"confirm payment|submit payment|make payment|send payment|complete payment|confirm transaction|transfer|send money|withdraw|donate|" +
	"sign out|signout|log out|logout|log off|logoff|shut down|shutdown|power off|reboot|restart computer"

// dangerousLabels count only as a whole label: among other words they are mostly harmless.
const dangerousLabels = "remove|check out|restart|restart now"

// dangerousWarnings count only in a dialog's text. The past tense is left out, because
// "3 files were deleted" reports what is already done.
const dangerousWarnings = "remove|be deleted|be removed|be erased|be formatted|be uninstalled|be charged|be transferred|be signed out|be logged out|" +
	"deleting|erasing|uninstalling|cannot be undone|cant be undone|can not be undone|cannot undo|cant undo|irreversible|to trash|to recycle bin|" +
	"无法撤销|不可撤销|无法恢复|不可恢复"

// harmlessPhrases hold a dangerous phrase without meaning it. They are struck out first, so
// "支付宝" passes and "支付宝支付" does not.
const harmlessPhrases = "删除线|刪除線|已删除|最近删除|删除筛选|删除格式|移除筛选|移除格式|移除链接|移除超链接|清空筛选|清空搜索|清空输入|清空格式|" +
	"格式化代码|格式化文档|格式化单元格|格式化文本|代码格式化|永久链接|更改将永久丢失|支付宝|支付方式|支付设置|支付记录|付款方式|付款记录|待支付|待付款|已支付|已付款|" +
	"购买记录|购买须知|已购买|转账记录|下单位|下单元|下单词|相关机|有关机|" +
	"要不要|press delete|delete filter|delete formatting|" +
	"remove filter|remove filters|remove formatting|remove link|remove hyperlink|remove duplicates|" +
	"changes will be permanently lost|purchase history|purchase date|purchase orders|purchase details|buy list|best buy|pay period|pay stub|pay stubs|pay rate|" +
	"file transfer|transfer history|transfer rate|transfer speed|transfer settings|transfer function|transfer learning|transfer protocol|checkout branch"

// harmlessLabels are editing commands, but only as a whole label: "Delete Word document" is not one.
const harmlessLabels = "delete word|delete line|delete character"

// secretPhrases would put a password where the model can read it. They count on a check box too.
const secretPhrases = "show password|show passwords|reveal password|view password|unhide password|password visibility|copy password|export passwords|" +
	"显示密码|查看密码|复制密码|导出密码|顯示密碼|複製密碼"

// peekLabels, the first of which is no name at all, do the same on a control at a password field.
const peekLabels = "|show|reveal|view|unhide|peek|eye|visibility|toggle visibility|show hide|显示|查看|顯示"

// leadIns, the first of which is nothing, may stand before the verb of a command.
const leadIns = "|yes|confirm|confirm and|agree and|review and|proceed to|continue to|i understand|i understand consequences|i want to|yes i want to"

// negations undo the phrase that follows them, as in "Don't Delete".
const negations = "dont|not|never|cannot|cant|undo|cancel|failed to|unable to|不|不要|无法|取消|撤销|撤消"

// assents say nothing of their own, so their dialog is judged instead.
const assents = "ok|okay|yes|yes to|continue|confirm|proceed|accept|agree|i agree|sure|im sure|i am sure|yes im sure|yes i am sure|yes please|" +
	"yes continue|yes proceed|yes confirm|continue anyway|go ahead|do it|yes do it|i understand|" +
	"确定|确认|是|是的|全是|全部是|好|好的|继续|同意|確定|確認|繼續"

// trashCans are what a drag must not end on.
const trashCans = "trash|trash can|recycle bin|wastebasket|rubbish bin|deleted items|回收站|废纸篓|垃圾桶|垃圾箱|資源回收筒"

// clipboardLabels are the menu items that move text into or out of a field.
const clipboardLabels = "paste|copy|cut|粘贴|复制|剪切|貼上|複製|剪下"

// dangerousKeys delete without the trash, empty it, or end the session, on one system or another.
const dangerousKeys = "shift+delete|ctrl+shift+delete|ctrl+alt+delete|ctrl+alt+backspace|" +
	"super+backspace|alt+super+backspace|shift+super+backspace|alt+shift+super+backspace|shift+super+q|alt+shift+super+q"
