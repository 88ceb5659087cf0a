package assetd;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.URLDecoder;
import java.net.UnixDomainSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the server is, and what its address says about logging in. For a Unix socket, the port is 0. */
record Endpoint(String place, int port, String user, String password, int database, String prefix) {
    private static final String HOST = "(?<host>\\[[^\\]]+\\]|[^:/?@\\[\\]]+)";
    private static final Pattern TCP = Pattern.compile("tcp:" + HOST + ":(?<port>\\d{1,5})");
    private static final Pattern REDIS = Pattern.compile("redis://(?:(?<user>[^:@]*)(?::(?<password>.*))?@)?" + HOST
            + "(?::(?<port>\\d{1,5}))?(?:/(?<database>\\d{1,9})?)?(?:\\?prefix=(?<prefix>[^&]*))?");
    private static final String DEFAULT_USER = "default";
    private static final String REDIS_PORT = "6379";
    private static final int MAX_PORT = 65535;

    static Endpoint parse(String address) {
        if (address.matches("unix:.+")) {
            return new Endpoint(address.substring("unix:".length()), 0, DEFAULT_USER, null, 0, "");
        }
        Matcher tcp = TCP.matcher(address);
        if (tcp.matches()) {
            return new Endpoint(tcp.group("host"), portOf(tcp), DEFAULT_USER, null, 0, "");
        }
        Matcher url = REDIS.matcher(address);
        if (url.matches()) {
            return new Endpoint(url.group("host"), portOf(url), part(url, "user", DEFAULT_USER),
                    part(url, "password", null), Integer.parseInt(part(url, "database", "0")), part(url, "prefix", ""));
        }
        // The address is not repeated, since it may hold a password.
        throw new IllegalArgumentException("an address is unix:PATH, tcp:HOST:PORT or "
                + "redis://[[user][:password]@]host[:port][/db][?prefix=P]");
    }

    private static int portOf(Matcher address) {
        int port = Integer.parseInt(part(address, "port", REDIS_PORT));
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("there is no port " + port);
        }
        return port;
    }

    private static String part(Matcher url, String name, String otherwise) {
        String text = url.group(name);
        // URLDecoder is made for forms, where a plus is a space.
        return text == null || text.isEmpty() ? otherwise
                : URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    boolean namesUser() {
        return !user.equals(DEFAULT_USER);
    }

    boolean isUnix() {
        return port == 0;
    }

    /** Looks the host up each time, since a server may come back elsewhere. */
    SocketAddress resolve() {
        return isUnix() ? UnixDomainSocketAddress.of(place) : new InetSocketAddress(place, port);
    }

    @Override
    public String toString() {
        return isUnix() ? "unix:" + place : "tcp:" + place + ":" + port;
    }
}
