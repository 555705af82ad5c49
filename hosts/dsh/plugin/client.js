// The plugin's web half: a sidebar entry, a panel and a settings page, each a frame round deskhand's console.
// dsh loads it as one classic script, so it cannot import.
window.__ModuleLoader__.load({
  id: 'dsh-deskhand',
  factory(require) {
    const { createElement: h, useEffect, useRef, useState, useSyncExternalStore } = require('react')

    const words = {
      en: {
        inbox: 'deskhand inbox', settings: 'deskhand', close: 'Close', resize: 'Resize the panel',
        C0: 'nothing waits', C1: 'there is news', C2: 'worth a look', C3: 'needs you now', unknown: 'not connected',
        down: "deskhand's console is not running. dsh's terminal says why.",
      },
      zh: {
        inbox: 'deskhand 收件箱', settings: 'deskhand', close: '关闭', resize: '调整面板宽度',
        C0: '暂无事项', C1: '有新消息', C2: '建议查看', C3: '需要立即处理', unknown: '未连接',
        down: 'deskhand 控制台未运行，原因见 dsh 的终端。',
      },
    }
    // The dot may lag this much. An urgent item has its own notification.
    const pollMs = 4000
    // The console's page is laid out for 380 px and up.
    const narrowest = 380
    // deskhand keeps the agent out of any window with this in its title, and a frame cannot set the title.
    const titleMark = ' · deskhand console'

    const css = `
      .deskhand-entry { display: flex; align-items: center; gap: 8px; box-sizing: border-box; width: calc(100% + 4px); height: 42px;
        margin: 0 -2px; padding: 0 8px; border: 0; border-radius: 12px; background: none; color: var(--dsw-alias-label-primary);
        font: inherit; font-size: 14px; white-space: nowrap; overflow: hidden; cursor: pointer }
      .deskhand-entry[data-wide=false] { justify-content: center; width: 36px; height: 36px; margin: 0 }
      .deskhand-entry:hover, .deskhand-close:hover { background: var(--dsw-alias-interactive-bg-hover) }
      .deskhand-dot { flex: none; box-sizing: border-box; width: 10px; height: 10px; margin: 3px; border-radius: 50%; corner-shape: round; background: #9aa0a6 }
      .deskhand-dot[data-level=C1] { background: #e3b008 }
      .deskhand-dot[data-level=C2] { background: #f07818 }
      .deskhand-dot[data-level=C3] { background: #e02d2d }
      .deskhand-dot[data-level=unknown] { background: none; border: 2px solid #9aa0a6 }
      .deskhand-panel { position: fixed; inset: 0 0 0 auto; display: flex; flex-direction: column; max-width: 100vw; outline: 0;
        pointer-events: auto; background: var(--dsw-alias-bg-base); color: var(--dsw-alias-label-primary);
        border-left: 1px solid var(--dsw-alias-border-l2); box-shadow: -8px 0 24px #0002 }
      .deskhand-panel header { display: flex; align-items: center; justify-content: space-between; padding: 8px 8px 8px 16px; font-weight: 600 }
      .deskhand-close { width: 32px; height: 32px; border: 0; border-radius: 8px; background: none; color: inherit; font-size: 18px; cursor: pointer }
      .deskhand-grip { position: absolute; inset: 0 auto 0 -4px; width: 8px; cursor: col-resize; touch-action: none }
      .deskhand-grip:hover, .deskhand-grip:focus-visible { background: var(--dsw-alias-border-l3); outline: 0 }
      .deskhand-frame { display: block; flex: 1; width: 100%; height: 100%; min-height: 60vh; border: 0 }
      .deskhand-down { padding: 16px }`

    /** @param {import('./types.js').ClientContext} ctx */
    function apply(ctx) {
      /** @type {{open: boolean, level?: 'C0' | 'C1' | 'C2' | 'C3', port?: number}} */
      let state = { open: false }
      /** @type {Set<() => void>} */
      const listeners = new Set()
      /** @param {Partial<typeof state>} change */
      function update(change) {
        state = { ...state, ...change }
        for (const listener of listeners) listener()
      }
      /** @param {() => void} listener */
      function subscribe(listener) {
        listeners.add(listener)
        return () => listeners.delete(listener)
      }
      const useStatus = () => useSyncExternalStore(subscribe, () => state)
      const language = () => (ctx.locale.getLocale().active === 'zh' ? 'zh' : 'en')
      const useLanguage = () => useSyncExternalStore((listener) => ctx.locale.subscribe(listener), language)

      async function poll() {
        if (document.hidden) return
        const { level, port } = await fetch('/deskhand/status').then((response) => response.json()).catch(() => ({}))
        update({ level, port })
      }
      ctx.effect(() => {
        poll()
        const timer = setInterval(poll, pollMs)
        const style = Object.assign(document.createElement('style'), { textContent: css })
        document.head.append(style)
        return () => {
          clearInterval(timer)
          style.remove()
        }
      })

      let framesShown = 0
      function markTitle() {
        const title = document.title.replace(titleMark, '') + (framesShown > 0 ? titleMark : '')
        if (title !== document.title) document.title = title
      }
      ctx.effect(() => {
        // dsh rewrites the title whenever the session changes.
        const observer = new MutationObserver(markTitle)
        observer.observe(document.head, { subtree: true, childList: true, characterData: true })
        return () => observer.disconnect()
      })

      /** @param {{page: 'inbox' | 'settings', close: () => void}} props */
      function Frame({ page, close }) {
        const { port } = useStatus()
        const lang = useLanguage()
        const frame = useRef(/** @type {HTMLIFrameElement | null} */ (null))
        useEffect(() => {
          /** @param {MessageEvent} event */
          function receive({ source, data }) {
            if (source !== frame.current?.contentWindow) return
            if (data?.type === 'deskhand:close') close()
            if (data?.type === 'deskhand:status') update({ level: data.level })
            if (data?.type !== 'deskhand:jump' || data.host !== 'dsh') return
            close()
            ctx.uiWorkspace.openSession(data.handle)
          }
          window.addEventListener('message', receive)
          return () => window.removeEventListener('message', receive)
        }, [close])
        useEffect(() => {
          framesShown++
          markTitle()
          return () => {
            framesShown--
            markTitle()
          }
        }, [])
        if (!port) return h('p', { className: 'deskhand-down' }, words[lang].down)
        const theme = document.body.hasAttribute('data-ds-dark-theme') ? 'dark' : 'light'
        // The same host name as dsh's page, or the browser would withhold the console's cookie.
        const src = `http://${location.hostname}:${port}/?embed=${page}&lang=${lang}&theme=${theme}`
        return h('iframe', { ref: frame, className: 'deskhand-frame', title: words[lang][page], src })
      }

      /** @param {{wide: boolean}} props */
      function Entry({ wide }) {
        const { open, level = 'unknown' } = useStatus()
        const say = words[useLanguage()]
        const label = `${say.inbox}: ${say[level]}`
        return h(
          'button',
          { id: 'deskhand-entry', className: 'deskhand-entry', 'data-wide': wide, title: label, 'aria-label': label, 'aria-expanded': open, onClick: () => update({ open: !open }) },
          h('span', { className: 'deskhand-dot', 'data-level': level }),
          wide && say.inbox,
        )
      }

      function closePanel() {
        update({ open: false })
        document.getElementById('deskhand-entry')?.focus()
      }

      function Panel() {
        const { open } = useStatus()
        const say = words[useLanguage()]
        const [width, setWidth] = useState(440)
        const panel = useRef(/** @type {HTMLElement | null} */ (null))
        useEffect(() => {
          if (!open) return
          panel.current?.focus()
          /** @param {KeyboardEvent} event */
          const onKey = (event) => event.key === 'Escape' && closePanel()
          window.addEventListener('keydown', onKey)
          return () => window.removeEventListener('keydown', onKey)
        }, [open])
        if (!open) return null

        /** @param {number} wanted */
        const resize = (wanted) => setWidth(Math.round(Math.max(narrowest, Math.min(wanted, window.innerWidth))))
        /** @type {import('react').HTMLAttributes<HTMLElement>} */
        const grip = {
          className: 'deskhand-grip', role: 'separator', tabIndex: 0,
          'aria-orientation': 'vertical', 'aria-label': say.resize, 'aria-valuenow': width, 'aria-valuemin': narrowest, 'aria-valuemax': window.innerWidth,
          onPointerDown: (event) => event.currentTarget.setPointerCapture(event.pointerId),
          onPointerMove: (event) => event.currentTarget.hasPointerCapture(event.pointerId) && resize(window.innerWidth - event.clientX),
          onKeyDown: (event) => resize(width + ({ ArrowLeft: 40, ArrowRight: -40 }[event.key] ?? 0)),
        }
        return h(
          'aside',
          { ref: panel, className: 'deskhand-panel', style: { width }, tabIndex: -1, 'aria-label': say.inbox },
          h('div', grip),
          h('header', null, say.inbox, h('button', { className: 'deskhand-close', 'aria-label': say.close, onClick: closePanel }, '×')),
          h(Frame, { page: 'inbox', close: closePanel }),
        )
      }

      /** @param {{close: () => void}} props */
      const Settings = ({ close }) => h(Frame, { page: 'settings', close })

      const { slots } = ctx
      slots.inject('sidebar.footer.action', () => slots.register({ name: 'sidebar.footer.action', id: 'deskhand' }, Entry))
      slots.inject('shell.overlay', () => slots.register({ name: 'shell.overlay', id: 'deskhand' }, Panel))
      slots.inject('settings.section', () => slots.register({ name: 'settings.section', id: 'deskhand', order: 90, label: () => 'deskhand' }, Settings))
    }

    return { inject: ['slots', 'locale', 'uiWorkspace'], apply }
  },
})
