// CommonJS, since only require() looks in the NODE_PATH that tests/client/run sets.
const js = require('@eslint/js');

module.exports = [
    js.configs.recommended,
    {
        languageOptions: { globals: { process: 'readonly' } },
        rules: {
            'eqeqeq': 'error',
            'max-len': ['error', 100],
            'no-shadow': 'error',
            'prefer-const': 'error',
        },
    },
];
