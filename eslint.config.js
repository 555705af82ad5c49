import js from '@eslint/js'
import globals from 'globals'

// The console's page, and the dsh plugin's web half, run in a browser. The rest runs in Node.
const browser = ['console/web/**/*.js', 'hosts/**/client.js']

export default [
  { ignores: ['bin/', 'dist/', '.cache/'] },
  js.configs.recommended,
  { files: browser, languageOptions: { globals: globals.browser } },
  { ignores: browser, languageOptions: { globals: globals.node } },
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'Window titles and tool descriptions are untrusted: add them as text nodes.',
        })),
      ],
    },
  },
]
