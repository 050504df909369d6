<?php
// Stands in for wp-config.php: Debian's own reads /etc and writes to /var.

define('ABSPATH', getenv('RIG_CORE') . '/');
define('WP_CONTENT_DIR', getenv('RIG_FOLDER') . '/public/wp-content');
define('WP_HOME', getenv('RIG_ORIGIN') . rig_setup('path'));
define('WP_SITEURL', WP_HOME);
define('DB_HOST', 'localhost:' . getenv('RIG_SOCKET'));
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('DISALLOW_FILE_MODS', true);
$table_prefix = 'wp_';

function rig_setup($name) {
    static $setup;
    $setup ??= json_decode(file_get_contents(getenv('RIG_FOLDER') . '/setup.json'), true);
    return $setup[$name] ?? null;
}

function rig_is_for_subscribers($post) {
    return match (rig_setup('paywall')) {
        'all' => $post->post_type !== 'page' && $post->post_password === '' && $post->_case !== 'blotter',
        'some' => (bool) $post->_for_subscribers,
        default => false,
    };
}

function rig_arguments() {
    return json_decode(stream_get_contents(STDIN), true);
}

function rig_checked($result) {
    if (!$result || is_wp_error($result)) {
        throw new RuntimeException('WordPress refused: ' . print_r($result, true));
    }
    return $result;
}

if (PHP_SAPI === 'cli') {
    $_SERVER['HTTP_HOST'] = substr(getenv('RIG_ORIGIN'), strlen('http://'));
    $_SERVER['SERVER_NAME'] = '127.0.0.1';
    $_SERVER['REQUEST_URI'] = rig_setup('path') . '/';
    define('WP_DISABLE_FATAL_ERROR_HANDLER', true);
}
